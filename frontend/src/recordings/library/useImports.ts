// SPDX-License-Identifier: Apache-2.0
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { api, unwrap } from "../../api/client";
import { liveKey } from "../../api/queries";
import { uploadBlob } from "../../api/upload";
import { packed, type Source, sizeOf, whyNotSend } from "./packing";

type Progress = { name: string; size: number; sent: number };
type Refusal = { source: Source; error: unknown };

/** Imports recordings one after another. One that is refused does not stop the rest. */
export function useImports(limitBytes: number, devices: string[]) {
  const queryClient = useQueryClient();
  const [progress, setProgress] = useState<Progress>();
  const [refusals, setRefusals] = useState<Refusal[]>([]);
  // A log that was refused for want of its devices need not be sent again.
  const stored = useRef(new WeakMap<Source, string>());
  const stopper = useRef<AbortController>(null);
  useEffect(() => () => stopper.current?.abort(), []);

  async function importOne(source: Source, signal: AbortSignal): Promise<number> {
    const { name } = source;
    const refusal = whyNotSend(source, limitBytes);
    if (refusal) throw new Error(refusal);
    const size = sizeOf(source);
    const report = (sent: number) => setProgress({ name, size, sent });
    report(0);
    const blob =
      stored.current.get(source) ?? (await uploadBlob(await packed(source), report, signal)).sha256;
    stored.current.set(source, blob);
    report(size);
    const body = { blob, name, options: { devices } };
    const { id } = await unwrap(api.POST("/api/recordings", { body }));
    await queryClient.invalidateQueries({ queryKey: liveKey("recordings", null) });
    return id;
  }

  const importing = useMutation({
    async mutationFn(sources: Source[]) {
      stopper.current = new AbortController();
      const { signal } = stopper.current;
      setRefusals([]);
      const ids: number[] = [];
      for (const source of sources) {
        if (signal.aborted) break;
        try {
          ids.push(await importOne(source, signal));
        } catch (error) {
          setRefusals((earlier) => [...earlier, { source, error }]);
        }
      }
      setProgress(undefined);
      return ids;
    },
  });
  return { start: importing.mutate, stop: () => stopper.current?.abort(), progress, refusals };
}
