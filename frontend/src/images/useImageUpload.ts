// SPDX-License-Identifier: Apache-2.0
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { api, unwrap } from "../api/client";
import type { NewImage } from "../api/generated";
import { queries } from "../api/queries";
import { uploadBlob } from "../api/upload";
import type { PartName } from "./parts";

type Upload = Omit<NewImage, "parts"> & { files: [PartName, File][] };

/** Uploads the parts in turn, then names them as an image. Leaving the page stops it. */
export function useImageUpload() {
  const queryClient = useQueryClient();
  const [sentBytes, setSentBytes] = useState(0);
  const stopper = useRef<AbortController>(null);
  // A refused name must not cost a second upload.
  const stored = useRef(new WeakMap<File, string>());
  useEffect(() => () => stopper.current?.abort(), []);

  const uploading = useMutation({
    mutationFn: async ({ files, ...image }: Upload) => {
      stopper.current = new AbortController();
      const parts: NewImage["parts"] = {};
      let doneBytes = 0;
      for (const [part, file] of files) {
        setSentBytes(doneBytes);
        const onProgress = (bytes: number) => setSentBytes(doneBytes + bytes);
        const sha256 =
          stored.current.get(file) ??
          (await uploadBlob(file, onProgress, stopper.current.signal)).sha256;
        stored.current.set(file, sha256);
        parts[part] = sha256;
        doneBytes += file.size;
      }
      return unwrap(api.POST("/api/images", { body: { ...image, parts } }));
    },
    onSuccess: () => queryClient.fetchQuery({ ...queries.images(), staleTime: 0 }),
  });
  return { uploading, sentBytes, stop: () => stopper.current?.abort() };
}
