// SPDX-License-Identifier: Apache-2.0
import { Button, Checkbox, Popover, SimpleGrid } from "@mantine/core";
import { ChevronDown, CircleHelp, Funnel, X } from "lucide-react";
import { useRef } from "react";
import { formatCount } from "../../format/units";
import { SettledText } from "../../forms/settled";
import { listOf, oneOf } from "../../shell/search";
import { IconButton } from "../../ui/buttons";
import { type Filter, KINDS, NO_FILTER } from "../address";
import { useInspection } from "../inspection";
import { useKeys } from "../useKeys";
import classes from "./events.module.css";

type Props = { passing: number | undefined; onDone: () => void; onHelp: () => void };

export function FilterFields({ passing, onDone, onHelp }: Props) {
  const { summary, view, go } = useInspection();
  const { q = "", kinds = [], first, last, unfold } = view;
  const change = (filter: Partial<Filter>) => go({ ...filter, row: undefined });
  const toggleFolding = () => change({ unfold: !unfold || undefined });
  const words = useRef<HTMLInputElement>(null);
  useKeys({ f: () => words.current?.select(), u: toggleFolding, c: () => change(NO_FILTER) });

  return (
    <>
      <SettledText
        ref={words}
        aria-label="Filter"
        placeholder="Filter: SDCMD -read 0x8017"
        leftSection={<Funnel />}
        rightSectionPointerEvents="all"
        rightSection={
          <IconButton label="What a filter takes" onClick={onHelp}>
            <CircleHelp />
          </IconButton>
        }
        flex="3 1 150px"
        maxLength={200}
        spellCheck={false}
        value={q}
        onSettle={(text) => change({ q: text.trim() || undefined })}
        onKeyUp={({ key }) => (key === "Enter" || key === "Escape") && onDone()}
      />
      <Popover shadow="md" position="bottom-start" trapFocus returnFocus>
        <Popover.Target>
          <Button variant="default" px={8} rightSection={<ChevronDown />}>
            {kinds.length > 0 ? formatCount(kinds.length, "kind") : "Kinds"}
          </Button>
        </Popover.Target>
        <Popover.Dropdown>
          <Checkbox.Group
            aria-label="Kinds"
            value={kinds}
            onChange={(chosen) =>
              change({ kinds: chosen.length > 0 ? listOf(oneOf(KINDS))(chosen) : undefined })
            }
          >
            <SimpleGrid cols={3} verticalSpacing={8}>
              {KINDS.map((kind) => (
                <Checkbox key={kind} size="xs" value={kind} label={kind} />
              ))}
            </SimpleGrid>
          </Checkbox.Group>
        </Popover.Dropdown>
      </Popover>
      {(first !== undefined || last !== undefined) && (
        <Button
          variant="default"
          px={8}
          title="Drop this range from the filter"
          rightSection={<X />}
          onClick={() => change({ first: undefined, last: undefined })}
        >
          #{first ?? 0} to #{last ?? summary.events - 1}
        </Button>
      )}
      {summary.polls > 0 && (
        <Checkbox size="xs" label="Unfold" checked={!!unfold} onChange={toggleFolding} />
      )}
      <span className={classes.count}>{passing !== undefined && formatCount(passing, "row")}</span>
    </>
  );
}
