// SPDX-License-Identifier: Apache-2.0
import { Button } from "@mantine/core";
import { FitAddon } from "@xterm/addon-fit";
import { Terminal } from "@xterm/xterm";
import "@xterm/xterm/css/xterm.css";
import { useEffect, useRef, useState } from "react";
import type { Keyboard } from "../api/generated";
import { theme } from "../shell/theme";
import { Panel } from "../ui/Panel";
import classes from "./boards.module.css";
import { SerialLink } from "./SerialLink";

/** What a board takes its console to have. With fewer, the line being typed would be cut. */
const SERIAL_COLUMNS = 80;

export function ConsolePanel({ board }: { board: string }) {
  const screen = useRef<HTMLDivElement>(null);
  const link = useRef<SerialLink>(null);
  const [keyboard, setKeyboard] = useState<Keyboard | null>(null);

  useEffect(() => {
    const element = screen.current as HTMLElement;
    const { terminal, resize } = openTerminal(element);
    const resizing = new ResizeObserver(resize);
    resizing.observe(element);
    const opened = new SerialLink(board, terminal, setKeyboard);
    link.current = opened;
    return () => {
      resizing.disconnect();
      opened.close();
      terminal.dispose();
    };
  }, [board]);

  return (
    <Panel
      title="Console"
      note={describe(keyboard)}
      actions={
        keyboard?.state === "elsewhere" && (
          <Button variant="default" onClick={() => link.current?.takeKeyboard()}>
            Type here
          </Button>
        )
      }
    >
      <div className={classes.terminal}>
        <div ref={screen} />
      </div>
    </Panel>
  );
}

function describe(keyboard: Keyboard | null): string {
  if (!keyboard) return "Connecting…";
  if (keyboard.state === "yours") return "You can type. Shift+Tab leaves the console.";
  return `Read-only. ${keyboard.reason ?? "You are typing in another window."}`;
}

function openTerminal(element: HTMLElement) {
  const terminal = new Terminal({
    fontFamily: theme.fontFamilyMonospace,
    fontSize: 12.5,
    scrollback: 10_000,
    minimumContrastRatio: 4.5,
    disableStdin: true,
    theme: { background: "#0d1014", foreground: "#dde2e8" },
    // What a board prints is text, not something to open.
    linkHandler: { activate: () => undefined },
  });
  const sizer = new FitAddon();
  terminal.loadAddon(sizer);
  // Keys that are turned down here go to the browser.
  terminal.attachCustomKeyEventHandler(({ key, shiftKey, ctrlKey }) => {
    const copies = ctrlKey && key === "c" && terminal.hasSelection();
    const pastes = ctrlKey && key === "v";
    const leaves = key === "Tab" && (shiftKey || terminal.options.disableStdin);
    return !(copies || pastes || leaves);
  });
  terminal.open(element);
  function resize() {
    const size = sizer.proposeDimensions();
    if (size) terminal.resize(Math.max(size.cols, SERIAL_COLUMNS), size.rows);
  }
  resize();
  return { terminal, resize };
}
