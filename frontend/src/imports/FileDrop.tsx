// SPDX-License-Identifier: Apache-2.0
import { Button, FileButton, Progress, Text } from "@mantine/core";
import { FileUp, X } from "lucide-react";
import { type DragEvent, useRef, useState } from "react";
import { describeError } from "../api/errors";
import { formatBytes } from "../format/units";
import { IconButton } from "../ui/buttons";
import classes from "./imports.module.css";
import type { Upload } from "./useUpload";

type Props = {
  /** What the file is, as in "Choose a marks file". */
  noun: string;
  hint: string;
  upload: Upload;
};

/** Takes a file that is dropped on it or chosen, and shows its upload. */
export function FileDrop({ noun, hint, upload }: Props) {
  const { file, error, isPending, sentBytes } = upload;
  const [over, setOver] = useState(false);
  const forgetChoice = useRef<() => void>(null);

  function take(chosen: File | null | undefined) {
    if (chosen) upload.start(chosen);
    // Or choosing the same file again, once mended, would do nothing.
    forgetChoice.current?.();
  }
  const dragged = (isOver: boolean) => (event: DragEvent) => {
    event.preventDefault();
    setOver(isOver);
    if (event.type === "drop") take(event.dataTransfer.files[0]);
  };

  return (
    <section
      aria-label={`The ${noun}`}
      className={classes.drop}
      data-over={over || undefined}
      data-empty={!file || undefined}
      onDragOver={dragged(true)}
      onDragLeave={dragged(false)}
      onDrop={dragged(false)}
    >
      <FileUp />
      <div className={classes.dropText}>
        <Text fw={550}>{file?.name ?? `Drop a ${noun} here`}</Text>
        {error ? (
          <Text role="alert" c="var(--bad)">
            {describeError(error).message}
          </Text>
        ) : (
          <Text c="dimmed">
            {isPending && `Uploading: ${formatBytes(sentBytes)} of `}
            {file ? formatBytes(file.size) : hint}
          </Text>
        )}
        {isPending && file && (
          <Progress mt={4} size="sm" aria-label="Upload" value={(100 * sentBytes) / file.size} />
        )}
      </div>
      <FileButton resetRef={forgetChoice} onChange={take}>
        {(props) => (
          <Button {...props} variant="default">
            {file ? `Change the ${noun}` : `Choose a ${noun}`}
          </Button>
        )}
      </FileButton>
      {file && (
        <IconButton
          label={isPending ? "Stop the upload" : `Remove the ${noun}`}
          onClick={upload.forget}
        >
          <X />
        </IconButton>
      )}
    </section>
  );
}
