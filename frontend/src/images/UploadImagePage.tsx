// SPDX-License-Identifier: Apache-2.0
import {
  Box,
  Button,
  FileInput,
  Group,
  Progress,
  Radio,
  SimpleGrid,
  Text,
  TextInput,
} from "@mantine/core";
import { Link, useNavigate } from "@tanstack/react-router";
import { type SubmitEvent, useState } from "react";
import { useWhyNot } from "../accounts/permissions";
import { problemsOf } from "../api/errors";
import { formatBytes } from "../format/units";
import { messageAt } from "../forms/problems";
import { ActionButton } from "../ui/buttons";
import { ErrorNotice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Panel } from "../ui/Panel";
import { PARTS, type PartName, whyNotBootable } from "./parts";
import { useImageUpload } from "./useImageUpload";

export function UploadImagePage() {
  const navigate = useNavigate();
  const whyNot = useWhyNot();
  const [name, setName] = useState("");
  const [description, setDescription] = useState("");
  const [kernelArgs, setKernelArgs] = useState("");
  const [wholeDisk, setWholeDisk] = useState(false);
  const [chosen, setChosen] = useState<Partial<Record<PartName, File | null>>>({});
  const { uploading, sentBytes, stop } = useImageUpload();

  const offered: PartName[] = wholeDisk
    ? ["disk", "firmware"]
    : ["kernel", "rootfs", "initrd", "dtb", "firmware"];
  const files = offered.flatMap((part): [PartName, File][] =>
    chosen[part] ? [[part, chosen[part]]] : [],
  );
  const parts = files.map(([part]) => part);
  const totalBytes = files.reduce((sum, [, file]) => sum + file.size, 0);
  const problems = problemsOf(uploading.error);

  function submit(event: SubmitEvent) {
    event.preventDefault();
    uploading.mutate(
      { name: name.trim(), description, kernel_args: wholeDisk ? "" : kernelArgs.trim(), files },
      {
        onSuccess: (image) =>
          navigate({ to: "/images/$name/$digest", params: { name: image.name, digest: image.id } }),
      },
    );
  }

  return (
    <Box component="form" maw={680} mx="auto" onSubmit={submit}>
      <Page title="Upload an image" trail={<Link to="/images">Images</Link>}>
        <Panel padded>
          <TextInput
            label="Name"
            description="Campaigns ask for an image by name, and get the newest that bears it."
            value={name}
            error={messageAt(problems, ["name"])}
            onChange={(event) => setName(event.target.value)}
          />
          <TextInput
            label="Description"
            value={description}
            onChange={(event) => setDescription(event.target.value)}
          />
          <Radio.Group
            label="Made of"
            description="Any part may be compressed with gzip or xz."
            value={wholeDisk ? "disk" : "parts"}
            onChange={(layout) => setWholeDisk(layout === "disk")}
          >
            <Group my={6}>
              <Radio value="parts" label="A kernel and its file systems" />
              <Radio value="disk" label="A whole disk" />
            </Group>
          </Radio.Group>
          <SimpleGrid cols={2}>
            {offered.map((part) => (
              <FileInput
                key={part}
                label={PARTS[part].label}
                description={PARTS[part].hint}
                placeholder="Choose a file"
                clearable
                clearButtonProps={{ "aria-label": `Clear ${part}` }}
                disabled={uploading.isPending}
                value={chosen[part] ?? null}
                error={messageAt(problems, ["parts", part])}
                onChange={(file) => setChosen({ ...chosen, [part]: file })}
              />
            ))}
          </SimpleGrid>
          {!wholeDisk && (
            <TextInput
              label="Kernel arguments"
              description="Optional. They follow the lab's own on the command line."
              value={kernelArgs}
              error={messageAt(problems, ["kernel_args"])}
              onChange={(event) => setKernelArgs(event.target.value)}
            />
          )}
        </Panel>
        <ErrorNotice title="The image was not added" error={uploading.error} />
        <Group justify="flex-end" gap={8}>
          {uploading.isPending && (
            <>
              <Progress
                flex={1}
                aria-label="Upload"
                value={(100 * sentBytes) / (totalBytes || 1)}
              />
              <Text c="dimmed">
                {formatBytes(sentBytes)} of {formatBytes(totalBytes)}
              </Text>
              <Button variant="default" onClick={stop}>
                Stop
              </Button>
            </>
          )}
          <ActionButton
            type="submit"
            loading={uploading.isPending}
            whyNot={
              whyNot.create ??
              (name.trim() ? whyNotBootable(parts, wholeDisk) : "Name the image first.")
            }
          >
            Upload
          </ActionButton>
        </Group>
      </Page>
    </Box>
  );
}
