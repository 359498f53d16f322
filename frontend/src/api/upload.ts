// SPDX-License-Identifier: Apache-2.0
import { LabError } from "./errors";
import type { Blob as StoredBlob } from "./generated";

/** Stores a file under its hash. It uses XMLHttpRequest because fetch reports no upload progress. */
export function uploadBlob(
  file: File,
  onProgress: (sentBytes: number) => void,
  signal?: AbortSignal,
): Promise<StoredBlob> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open("POST", "/api/blobs");
    request.setRequestHeader("Content-Type", "application/octet-stream");
    request.responseType = "json";
    request.upload.onprogress = (event) => onProgress(event.loaded);
    request.onload = () => {
      if (request.status === 201) resolve(request.response);
      else reject(new LabError(request.status, request.response));
    };
    request.onerror = () => reject(new LabError(null));
    request.onabort = () => reject(new Error("The upload was stopped."));
    signal?.addEventListener("abort", () => request.abort());
    request.send(file);
  });
}
