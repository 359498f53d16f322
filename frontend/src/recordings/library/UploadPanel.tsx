// SPDX-License-Identifier: Apache-2.0
import { Button, FileButton, Progress, Text, TextInput } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { useNavigate } from "@tanstack/react-router";
import { FileUp, X } from "lucide-react";
import { useRef, useState } from "react";
import type { ImportLimits } from "../../api/generated";
import { formatBytes } from "../../format/units";
import classes from "../../imports/imports.module.css";
import { IconButton } from "../../ui/buttons";
import { ErrorNotice } from "../../ui/Notice";
import { chosenFiles, droppedFiles } from "./finding";
import { type Found, type Source, sourcesOf } from "./packing";
import { useImports } from "./useImports";

const NO_RECORDING = new Error(
  "There is no gr_io_history in that folder. Choose a Mali folder, or choose logs as files.",
);

export function UploadPanel({ limits }: { limits: Required<ImportLimits> }) {
  const navigate = useNavigate();
  const [devices, setDevices] = useState("");
  const [over, setOver] = useState(false);
  const [fault, setFault] = useState<unknown>();
  const imports = useImports(limits.upload_bytes, devices.match(/[^\s,]+/g) ?? []);
  const { progress, refusals } = imports;

  function start(sources: Source[], openIt: boolean) {
    if (progress) return;
    setFault(sources.length === 0 && NO_RECORDING);
    imports.start(sources, {
      onSuccess: ([id]) => openIt && id && navigate({ to: "/recordings/$id", params: { id } }),
    });
  }
  function take(found: Found[]) {
    const sources = sourcesOf(found);
    start(sources, sources.length === 1);
  }
  // The whole page takes a drop, so that a file which misses does not take the browser away.
  useWindowEvent("dragover", (event) => {
    event.preventDefault();
    setOver(true);
  });
  useWindowEvent("dragleave", () => setOver(false));
  useWindowEvent("drop", (event) => {
    setOver(false);
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    droppedFiles(event.dataTransfer).then(take, setFault);
  });

  const sending = progress && progress.sent < progress.size;
  return (
    <>
      <section
        aria-label="Upload"
        className={classes.drop}
        style={{ flexWrap: "wrap" }}
        data-empty={!progress || undefined}
        data-over={over || undefined}
      >
        <FileUp />
        <div className={classes.dropText} style={{ minWidth: 260 }}>
          <Text fw={550}>{progress?.name ?? "Drop recordings here"}</Text>
          <Text c="dimmed">
            {!progress
              ? `A driver's log, a .rec file, or a Mali folder, its gr_* files or a zip or tar of it. At most ${formatBytes(limits.upload_bytes)}.`
              : sending
                ? `Uploading: ${formatBytes(progress.sent)} of ${formatBytes(progress.size)}`
                : "The lab is reading it…"}
          </Text>
          {progress && (
            <Progress
              mt={4}
              size="sm"
              aria-label="Upload"
              animated={!sending}
              value={(100 * progress.sent) / progress.size}
            />
          )}
        </div>
        {sending && (
          <IconButton label="Stop the upload" onClick={imports.stop}>
            <X />
          </IconButton>
        )}
        <TextInput
          size="xs"
          w={250}
          label="What lies where"
          placeholder="DEVICE[/BLOCK][@BASE], …"
          description="Optional, for rwmmio and mmiotrace logs"
          spellCheck={false}
          value={devices}
          onChange={({ target }) => setDevices(target.value)}
        />
        <Picker label="Choose files" disabled={!!progress} onChoose={take} />
        <Picker label="Choose a folder" folder disabled={!!progress} onChoose={take} />
      </section>
      <ErrorNotice error={fault} />
      {refusals.map(({ source, error }, position) => (
        <ErrorNotice
          // biome-ignore lint/suspicious/noArrayIndexKey: the list only grows, and names may repeat
          key={position}
          title={`${source.name} was not imported`}
          error={error}
          onRetry={() => start([source], refusals.length === 1)}
        />
      ))}
    </>
  );
}

type PickerProps = {
  label: string;
  folder?: boolean;
  disabled: boolean;
  onChoose: (found: Found[]) => void;
};

function Picker({ label, folder, disabled, onChoose }: PickerProps) {
  const forgetChoice = useRef<() => void>(null);
  function take(files: File[]) {
    if (files.length > 0) onChoose(chosenFiles(files));
    forgetChoice.current?.();
  }
  const inputProps = folder ? ({ webkitdirectory: "" } as object) : undefined;
  return (
    <FileButton multiple resetRef={forgetChoice} inputProps={inputProps} onChange={take}>
      {(props) => (
        <Button {...props} variant={folder ? "default" : "filled"} disabled={disabled}>
          {label}
        </Button>
      )}
    </FileButton>
  );
}
