// SPDX-License-Identifier: Apache-2.0
import { Group, SimpleGrid, Stack, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { useWhyNot } from "../accounts/permissions";
import { api, unwrap } from "../api/client";
import { problemsOf } from "../api/errors";
import type { AddedBoard, Board, NewBoard } from "../api/generated";
import { liveKey, queries, read } from "../api/queries";
import { bind } from "../forms/bind";
import { BooleanField, ChoiceField, NumberField, TextField } from "../forms/fields";
import { FormProblems } from "../forms/problems";
import { ActionButton, ButtonLink } from "../ui/buttons";
import { Form } from "../ui/Form";
import { ErrorNotice, Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Columns, Panel } from "../ui/Panel";
import { BLANK, type BoardDraft, descriptionOf, FLASHING_FIELDS, SORTS } from "./boardDraft";

const hostsQuery = read(liveKey("boards", null, "hosts"), () => api.GET("/api/hosts"));

export function AddBoardPage() {
  const boards = useQuery(queries.boards()).data ?? [];
  const hosts = useQuery(hostsQuery).data?.map(({ name }) => name) ?? [];
  const [host = hosts[0] ?? "", setHost] = useState<string>();
  const [draft, setDraft] = useState(BLANK);
  const edit = (change: Partial<BoardDraft>) => setDraft({ ...draft, ...change });
  const adding = useMutation({
    mutationFn: (body: NewBoard) => unwrap(api.POST("/api/boards", { body })),
  });
  const field = bind(draft, edit, ["description"]);
  const hardware = bind(draft, edit, ["description", "virtual"]);
  return (
    <Page title="Add a board" trail={<Link to="/">Overview</Link>}>
      <ErrorNotice title="The board was not added" error={adding.error} />
      {adding.data && <Joining added={adding.data} boards={boards} />}
      <Columns>
        <Form onSubmit={() => adding.mutate({ host, description: descriptionOf(draft) })}>
          <FormProblems value={problemsOf(adding.error)}>
            <Panel title="The board" padded>
              <ChoiceField
                {...field("sort", "What it is")}
                choices={Object.keys(SORTS)}
                labelOf={(sort) => SORTS[sort as keyof typeof SORTS]}
              />
              <SimpleGrid cols={2} spacing={8}>
                <TextField {...field("name", "Name")} required />
                <ChoiceField
                  label="Lab host"
                  path={["host"]}
                  choices={hosts}
                  value={host}
                  onChange={(chosen) => setHost(String(chosen))}
                />
                {draft.sort === "virt" && (
                  <>
                    <NumberField {...hardware("cores", "Cores")} />
                    <NumberField {...hardware("memory_mib", "Memory (MiB)")} />
                  </>
                )}
              </SimpleGrid>
              {draft.sort === "place" && <PlaceFields draft={draft} edit={edit} />}
              <Group justify="flex-end">
                <ActionButton
                  type="submit"
                  loading={adding.isPending}
                  whyNot={useWhyNot().administer}
                >
                  Add it
                </ActionButton>
              </Group>
            </Panel>
          </FormProblems>
        </Form>
        <Panel title="How it joins" padded>
          <Text>
            The board is written into its host's inventory, a YAML file. Edit that file to remove a
            board, or to give it tags, a bench meter or a labgrid environment file.
          </Text>
          <Text>
            A lab of <code>boardyard up</code> reads the file again once no run is under way. On any
            other host, restart the boards, the exporter, the agent and the worker.
          </Text>
          <Text>
            A labgrid place needs a power switch, a serial port and Ethernet that the host can
            reach. On the host, <code>boardyard boards check NAME</code> tries each in turn.
          </Text>
        </Panel>
      </Columns>
    </Page>
  );
}

type PlaceProps = { draft: BoardDraft; edit: (change: Partial<BoardDraft>) => void };

const FLASHING_LABELS = {
  interface: ["Disk interface", "mmc, usb, nvme…"],
  load_address: ["Free RAM at", "0x10000000"],
  server: ["TFTP server", "192.0.2.1"],
  partition: ["Name of the whole disk", "mmc0"],
  command: ["U-Boot's command for it", "fastboot usb 0"],
} as const;

function PlaceFields({ draft, edit }: PlaceProps) {
  const field = bind(draft, edit, ["description"]);
  const flashing = bind(draft, edit, ["description", "flashing"]);
  return (
    <Stack gap={8}>
      <SimpleGrid cols={2} spacing={8}>
        <TextField {...field("kind", "Kind")} placeholder="rpi4" required />
        <TextField {...field("place", "Place")} placeholder="The same as its name" />
        <TextField {...field("coordinator", "Coordinator")} placeholder="The lab's own" />
        <TextField {...field("address", "Its address")} placeholder="192.0.2.31/24" />
        <ChoiceField {...flashing("method", "Flashed by")} choices={Object.keys(FLASHING_FIELDS)} />
        {FLASHING_FIELDS[draft.method].map((key) => {
          const [label, placeholder] = FLASHING_LABELS[key];
          return <TextField key={key} {...flashing(key, label)} placeholder={placeholder} />;
        })}
      </SimpleGrid>
      <BooleanField
        {...field("uboot", "The lab stops its U-Boot, and tells it to boot")}
        path={["description", "bootloader"]}
      />
      {draft.uboot && <TextField {...field("prompt", "U-Boot's prompt")} />}
      <BooleanField {...field("emulated", "It is an emulator, so its results are not measured")} />
    </Stack>
  );
}

function Joining({ added: { name, inventory }, boards }: { added: AddedBoard; boards: Board[] }) {
  const written = (
    <>
      It is described in <code>{inventory}</code>.
    </>
  );
  if (!boards.some((board) => board.name === name)) {
    return (
      <Notice tone="busy" title={`${name} is waiting to join`}>
        {written} Its host has yet to read that again.
      </Notice>
    );
  }
  const open = (
    <ButtonLink to="/boards/$name" params={{ name }}>
      Open {name}
    </ButtonLink>
  );
  return (
    <Notice tone="good" title={`${name} has joined`} action={open}>
      {written}
    </Notice>
  );
}
