// SPDX-License-Identifier: Apache-2.0
import type { Terminal } from "@xterm/xterm";
import { openSocket } from "../api/client";
import type { Keyboard } from "../api/generated";

const RECONNECT_MS = 2000;
const MAX_FRAME_BYTES = 4096;

/** Joins a terminal to a board's console. `onKeyboard` is told null while there is no link. */
export class SerialLink {
  private socket: WebSocket;
  private reconnecting: number | undefined;
  /** History may hold questions for the terminal, whose answers must not be typed at the board. */
  private replaying = true;

  constructor(
    private readonly board: string,
    private readonly terminal: Terminal,
    private readonly onKeyboard: (keyboard: Keyboard | null) => void,
  ) {
    terminal.onData((text) => this.type(new TextEncoder().encode(text)));
    this.socket = this.connect();
  }

  takeKeyboard() {
    this.socket.send("take");
  }

  close() {
    clearTimeout(this.reconnecting);
    this.socket.onclose = this.socket.onmessage = null;
    this.socket.close();
  }

  private connect(): WebSocket {
    const socket = openSocket(`/api/boards/${encodeURIComponent(this.board)}/console`);
    socket.binaryType = "arraybuffer";
    let first = true;
    socket.onmessage = ({ data }: MessageEvent<ArrayBuffer | string>) => {
      if (typeof data === "string") this.setKeyboard(JSON.parse(data));
      else if (first) this.replay(new Uint8Array(data));
      else this.terminal.write(new Uint8Array(data));
      first = false;
    };
    socket.onclose = () => {
      this.setKeyboard(null);
      this.reconnecting = window.setTimeout(() => {
        this.socket = this.connect();
      }, RECONNECT_MS);
    };
    return socket;
  }

  private replay(history: Uint8Array) {
    this.replaying = true;
    this.terminal.reset();
    this.terminal.write(history, () => {
      this.replaying = false;
    });
  }

  private setKeyboard(keyboard: Keyboard | null) {
    this.terminal.options.disableStdin = keyboard?.state !== "yours";
    this.onKeyboard(keyboard);
  }

  private type(keys: Uint8Array<ArrayBuffer>) {
    if (this.replaying || this.socket.readyState !== WebSocket.OPEN) return;
    for (let start = 0; start < keys.length; start += MAX_FRAME_BYTES) {
      this.socket.send(keys.subarray(start, start + MAX_FRAME_BYTES));
    }
  }
}
