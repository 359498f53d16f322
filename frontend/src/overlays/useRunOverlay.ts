// SPDX-License-Identifier: Apache-2.0
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { queries } from "../api/queries";

/** Opens an overlay of the first trace of each run's last attempt. */
export function useRunOverlay() {
  const queryClient = useQueryClient();
  const navigate = useNavigate();
  async function traceOf(runId: number): Promise<number> {
    const { attempts } = await queryClient.fetchQuery(queries.run(runId));
    const trace = attempts.at(-1)?.artifacts.find(({ kind }) => kind === "trace");
    if (!trace) throw new Error(`Run ${runId} has no power trace. Leave it out.`);
    return trace.id;
  }
  return useMutation({
    mutationFn: (runIds: number[]) => Promise.all(runIds.map(traceOf)),
    onSuccess: (traces) => navigate({ to: "/traces/overlay", search: { traces } }),
  });
}
