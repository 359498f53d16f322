// SPDX-License-Identifier: Apache-2.0
import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { uploadBlob } from "../api/upload";
import { formatBytes } from "../format/units";

export type Upload = ReturnType<typeof useUpload>;

export function whyRefused({ name, size }: { name: string; size: number }, limitBytes: number) {
  if (size === 0) return `${name} is empty.`;
  if (size <= limitBytes) return null;
  return `${name} is ${formatBytes(size)}, and this lab takes at most ${formatBytes(limitBytes)}. Compress it, or cut it into parts.`;
}

/** One file, sent as soon as it is chosen. Choosing another, or leaving the page, stops it. */
export function useUpload(limitBytes: number) {
  const [sentBytes, setSentBytes] = useState(0);
  const stopper = useRef<AbortController>(null);
  useEffect(() => () => stopper.current?.abort(), []);

  const uploading = useMutation({
    mutationFn(file: File) {
      stopper.current?.abort();
      const refusal = whyRefused(file, limitBytes);
      if (refusal) throw new Error(refusal);
      stopper.current = new AbortController();
      setSentBytes(0);
      return uploadBlob(file, setSentBytes, stopper.current.signal);
    },
  });
  return {
    file: uploading.variables,
    sha256: uploading.data?.sha256,
    error: uploading.error,
    isPending: uploading.isPending,
    sentBytes,
    start: (file: File) => uploading.mutate(file),
    forget() {
      stopper.current?.abort();
      uploading.reset();
    },
  };
}
