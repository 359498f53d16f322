// SPDX-License-Identifier: Apache-2.0
import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { api, unwrap } from "../api/client";

/** Queues a build of the named image, and goes to its page. */
export function useStartBuild() {
  const navigate = useNavigate();
  return useMutation({
    mutationFn: (image: string) => unwrap(api.POST("/api/builds", { body: { image } })),
    onSuccess: ({ id }) => navigate({ to: "/builds/$id", params: { id } }),
  });
}
