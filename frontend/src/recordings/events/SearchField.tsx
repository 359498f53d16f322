// SPDX-License-Identifier: Apache-2.0
import { Group, TextInput } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { ChevronDown, ChevronUp, Search } from "lucide-react";
import { useRef, useState } from "react";
import { describeError } from "../../api/errors";
import { formatNumber } from "../../format/units";
import { IconButton } from "../../ui/buttons";
import { atEvent, filterOf } from "../address";
import { useInspection } from "../inspection";
import { ask, recordingQueries } from "../queries";
import { useKeys } from "../useKeys";
import classes from "./events.module.css";

/** Steps through the rows that match, or goes to an event that is given as #N. */
export function SearchField({ onDone }: { onDone: () => void }) {
  const { id, summary, view, go, move } = useInspection();
  const { find = "", event } = view;
  const filter = filterOf(view);
  const [draft, setDraft] = useState<{ from: string; text: string }>();
  const typed = draft?.from === find ? draft.text : find;
  const counted = useQuery({ ...recordingQueries.matches(id, filter, find), enabled: find !== "" });

  const stepping = useMutation({
    mutationFn({ text, backwards }: { text: string; backwards: boolean }) {
      const { events } = summary;
      const next = backwards ? (event ?? 0) + events - 1 : (event ?? -1) + 1;
      return ask.search(id, filter, { text, backwards, start: next % (events || 1) });
    },
  });
  function step(backwards: boolean) {
    const text = typed.trim();
    const numbered = /^#(\d{1,9})$/.exec(text.replaceAll(",", ""));
    setDraft(undefined);
    if (numbered) return go(atEvent(Number(numbered[1])));
    if (text !== find) go({ find: text || undefined });
    if (!text) return;
    stepping.mutate(
      { text, backwards },
      { onSuccess: ({ index }) => index !== null && move(atEvent(index)) },
    );
  }
  const field = useRef<HTMLInputElement>(null);
  useKeys({ "/": () => field.current?.select(), n: () => step(false), N: () => step(true) });

  const matches = find && counted.data ? (counted.data.matches ?? 0) : undefined;
  const error = find && counted.error;
  return (
    <Group gap={2} wrap="nowrap" flex="2 1 230px">
      <TextInput
        ref={field}
        size="xs"
        aria-label="Find"
        placeholder="Find, or #event"
        leftSection={<Search />}
        flex={1}
        maxLength={200}
        spellCheck={false}
        value={typed}
        error={error ? describeError(error).message : matches === 0}
        errorProps={{ style: { whiteSpace: "normal" } }}
        onChange={({ target }) => setDraft({ from: find, text: target.value })}
        onKeyDown={({ key, shiftKey }) => {
          if (key === "Enter") step(shiftKey);
          if (key === "Escape") onDone();
        }}
      />
      <span aria-live="polite" className={classes.count}>
        {matches !== undefined && `${formatNumber(matches)} ${matches === 1 ? "match" : "matches"}`}
      </span>
      <IconButton label="Previous match" onClick={() => step(true)}>
        <ChevronUp />
      </IconButton>
      <IconButton label="Next match" onClick={() => step(false)}>
        <ChevronDown />
      </IconButton>
    </Group>
  );
}
