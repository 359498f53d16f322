// SPDX-License-Identifier: Apache-2.0
import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { api, unwrap } from "../api/client";
import type { NewBuild } from "../api/generated";

/** Queues a build, and goes to its page. */
export function useStartBuild() {
  const navigate = useNavigate();
  return useMutation({
    mutationFn: (body: NewBuild) => unwrap(api.POST("/api/builds", { body })),
    onSuccess: ({ id }) => navigate({ to: "/builds/$id", params: { id } }),
  });
}
