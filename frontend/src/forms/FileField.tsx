// SPDX-License-Identifier: Apache-2.0
import { FileInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { describeError } from "../api/errors";
import { uploadBlob } from "../api/upload";
import { formatBytes } from "../format/units";
import { type FieldProps, useInputProps } from "./fields";

/** Lets a form wait for its files. */
export const FILE_UPLOADS = { mutationKey: ["file upload"] };

/** Uploads the chosen file at once. The value is its reference, sha256:DIGEST/NAME. */
export function FileField(field: FieldProps) {
  const props = useInputProps(field);
  const [sentBytes, setSentBytes] = useState(0);
  const forgetChoice = useRef<() => void>(null);
  const uploading = useMutation({
    ...FILE_UPLOADS,
    mutationFn: async (file: File) => {
      setSentBytes(0);
      return `sha256:${(await uploadBlob(file, setSentBytes)).sha256}/${file.name}`;
    },
    // Or choosing the same file again, once edited, would do nothing.
    onSettled: () => forgetChoice.current?.(),
  });
  // The rest of the form may be edited during an upload, which makes older callbacks stale.
  const latest = useRef(field.onChange);
  useEffect(() => {
    latest.current = field.onChange;
  });

  const [, digest, name] = /^sha256:(\w{12})\w*\/(.+)$/s.exec(String(field.value)) ?? [];
  const shown = uploading.isPending
    ? `Uploading: ${formatBytes(sentBytes)} of ${formatBytes(uploading.variables.size)}`
    : name && `${name} (${digest})`;
  return (
    <FileInput
      {...props}
      placeholder={shown || "Choose a file"}
      styles={shown ? { placeholder: { color: "inherit" } } : undefined}
      error={uploading.error ? describeError(uploading.error).message : props.error}
      resetRef={forgetChoice}
      value={null}
      onChange={(file) =>
        file && uploading.mutate(file, { onSuccess: (reference) => latest.current(reference) })
      }
    />
  );
}
