// SPDX-License-Identifier: Apache-2.0
import { Button } from "@mantine/core";
import { X } from "lucide-react";
import { formatBytes } from "../../format/units";
import { SettledText } from "../../forms/settled";
import { Panel } from "../../ui/Panel";
import { atAddress } from "../address";
import { useInspection } from "../inspection";
import { ask } from "../queries";
import shared from "../recordings.module.css";
import { RowList } from "../rows/RowList";
import { useRows } from "../rows/useRows";
import type { Region } from "../types";
import { hexOf } from "../words";
import classes from "./memory.module.css";
import { ROW_BYTES, readAddress, rowsAround } from "./places";

type Line = { address: bigint; bytes: (number | null)[] };

const OFFSETS = Array.from({ length: ROW_BYTES }, (_, offset) => offset);
const gapAfter = (offset: number) => (offset === 7 ? "  " : offset < ROW_BYTES - 1 ? " " : "");
const RULER = OFFSETS.map((offset) => ` ${offset.toString(16)}${gapAfter(offset)}`).join("");

const digitsOf = (byte: number | null) => byte?.toString(16).padStart(2, "0") ?? "??";

function letterOf(byte: number | null): string {
  if (byte === null) return " ";
  return byte >= 0x20 && byte < 0x7f ? String.fromCharCode(byte) : ".";
}

export function HexView({ address, region }: { address: bigint; region: Region | undefined }) {
  const { id, view, go, move } = useInspection();
  const { at, size = 1 } = view;
  const { start, total } = rowsAround(address, region);
  const rows = useRows({
    topic: "memory",
    question: { id, start: hexOf(start), total, at },
    async ask({ id, start, total, at }, wanted) {
      const offset = Math.min(wanted.offset, total - 1);
      const length = Math.min(wanted.limit, total - offset);
      const addressOf = (row: number) => BigInt(start) + BigInt(offset + row) * BigInt(ROW_BYTES);
      const range = { address: hexOf(addressOf(0)), size: length * ROW_BYTES, at };
      const { data } = await ask.memory(id, range);
      const lineOf = (_: unknown, row: number): Line => ({
        address: addressOf(row),
        bytes: data.slice(row * ROW_BYTES, (row + 1) * ROW_BYTES),
      });
      return { total, offset, rows: Array.from({ length }, lineOf) };
    },
    kept: view.row,
    keep: (row) => move({ row }),
  });

  function cells(line: Line) {
    const from = Number(address - line.address);
    const looks = line.bytes.map((byte, offset) => {
      if (offset >= from && offset < from + size) return classes.marked;
      return byte === null ? classes.missing : byte === 0 ? "muted" : undefined;
    });
    const runs = OFFSETS.filter((offset) => offset === 0 || looks[offset] !== looks[offset - 1]);
    const spelled = (spell: typeof letterOf, gap: typeof gapAfter) =>
      runs.flatMap((start, run) => {
        const end = runs[run + 1] ?? ROW_BYTES;
        const texts = OFFSETS.slice(start, end).flatMap((at) => [
          spell(line.bytes[at] ?? null),
          gap(at),
        ]);
        return [
          <span key={start} className={looks[start]}>
            {texts.slice(0, -1).join("")}
          </span>,
          gap(end - 1),
        ];
      });
    return (
      <>
        <td className="muted">{hexOf(line.address)}</td>
        <td>{spelled(digitsOf, gapAfter)}</td>
        <td>{spelled(letterOf, () => "")}</td>
      </>
    );
  }

  return (
    <Panel>
      <div className={shared.toolbar}>
        <SettledText
          aria-label="Go to address"
          w={170}
          spellCheck={false}
          value={hexOf(address)}
          whyNot={(text) => (readAddress(text) === null ? "Give up to 16 hex digits." : undefined)}
          onSettle={(text) => go(atAddress(hexOf(readAddress(text) ?? 0), undefined, at))}
        />
        <span className="muted">
          {region
            ? `+${hexOf(address - BigInt(region.address))} in ${formatBytes(region.size)}`
            : "In no region"}
          {" · "}
          <code className={classes.missing}>??</code> was not dumped
        </span>
        {at !== undefined && (
          <Button
            variant="default"
            ml="auto"
            title="Show memory as it is at the end"
            rightSection={<X />}
            onClick={() => go({ at: undefined })}
          >
            As at #{at}
          </Button>
        )}
      </div>
      <RowList
        {...{ rows, cells }}
        label="Bytes"
        headings={[
          { title: "Address", width: `${Math.max(7, hexOf(start).length + 1)}ch` },
          { title: RULER, width: `${RULER.length + 1}ch` },
          { title: "ASCII" },
        ]}
        selection={{
          name: hexOf(address),
          row: Number((address - start) / BigInt(ROW_BYTES)),
          choose(line) {
            const first = BigInt(region?.address ?? 0);
            move(atAddress(hexOf(line.address < first ? first : line.address), undefined, at));
          },
        }}
      />
    </Panel>
  );
}
