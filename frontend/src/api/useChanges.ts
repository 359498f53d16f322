// SPDX-License-Identifier: Apache-2.0
import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { openSocket } from "./client";
import type { Change } from "./generated";
import { queries } from "./queries";
import { Refresher } from "./refresher";

/** The browser may share its cores with emulated boards, so it redraws no more often than this. */
const REFRESH_MS = 1000;
const RECONNECT_MS = 2000;

/** Keeps every query current while mounted. Returns true while the link to the lab is lost. */
export function useChanges(): boolean {
  const client = useQueryClient();
  const [lost, setLost] = useState(false);

  useEffect(() => {
    const refresher = new Refresher(client);
    const waiting = new Map<string, Change>();
    let socket: WebSocket;
    let reconnecting: number | undefined;
    let resting: number | undefined;

    function refresh() {
      if (resting || document.hidden || waiting.size === 0) return;
      refresher.apply([...waiting.values()]);
      waiting.clear();
      resting = window.setTimeout(() => {
        resting = undefined;
        refresh();
      }, REFRESH_MS);
    }

    function connect() {
      socket = openSocket("/api/changes");
      socket.onopen = () => {
        setLost(false);
        refresher.everything();
      };
      socket.onmessage = (message: MessageEvent<string>) => {
        for (const change of JSON.parse(message.data) as Change[]) {
          waiting.set(`${change.topic} ${change.id}`, change);
        }
        refresh();
      };
      socket.onclose = () => {
        setLost(true);
        // A browser is not told why a socket was refused. This finds out if the session has ended.
        void client.prefetchQuery({ ...queries.account(), staleTime: 0, retry: false });
        reconnecting = window.setTimeout(connect, RECONNECT_MS);
      };
    }

    document.addEventListener("visibilitychange", refresh);
    connect();

    return () => {
      document.removeEventListener("visibilitychange", refresh);
      clearTimeout(resting);
      clearTimeout(reconnecting);
      socket.onclose = null;
      socket.close();
      refresher.stop();
    };
  }, [client]);

  return lost;
}
