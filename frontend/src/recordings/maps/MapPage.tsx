// SPDX-License-Identifier: Apache-2.0
import { NativeSelect, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { getRouteApi, Link } from "@tanstack/react-router";
import { Search } from "lucide-react";
import type { Device, Register } from "../../api/generated";
import { formatBytes, formatCount } from "../../format/units";
import { useAddress } from "../../shell/useAddress";
import { type Column, DataTable } from "../../ui/DataTable";
import { Empty } from "../../ui/Empty";
import { LoadedPage } from "../../ui/LoadedPage";
import { Page } from "../../ui/Page";
import { Panel } from "../../ui/Panel";
import { Varies } from "../FieldTable";
import { recordingQueries } from "../queries";
import { RecordingsTrail } from "../RecordingsTrail";
import classes from "../recordings.module.css";
import { bitsText, hexOf } from "../words";

const route = getRouteApi("/lab/recordings/maps/$name");

const nameOf = ({ group, name }: Register) => (group ? `${group}.${name}` : name);

function fieldsOf({ fields = [] }: Register) {
  return fields.map(({ name, low, width = 1, values = {} }) => ({
    name,
    bits: bitsText({ high: low + width - 1, low }),
    values: Object.entries(values)
      .map((pair) => pair.join("="))
      .join(" "),
  }));
}

const COLUMNS: Column<Register>[] = [
  { header: "Offset", numeric: true, cell: ({ offset }) => <code>{hexOf(offset)}</code> },
  {
    header: "Register",
    cell: (register) => (
      <>
        <code>{nameOf(register)}</code> <Varies varies={register.varies} />
      </>
    ),
  },
  { header: "Access", cell: ({ access }) => <code>{access}</code> },
  { header: "Description", cell: ({ description }) => description },
  {
    header: "Bit fields",
    cell: (register) =>
      fieldsOf(register).map(({ name, bits, values }) => (
        <pre key={`${name} ${bits}`} className={classes.hanging}>
          <span className="muted">{bits.padStart(5)}</span> {name}{" "}
          <span className="muted">{values}</span>
        </pre>
      )),
  },
];

export function MapPage() {
  const device = useQuery(recordingQueries.device(route.useParams().name));
  return <LoadedPage query={device}>{(device) => <RegisterMap device={device} />}</LoadedPage>;
}

function RegisterMap({ device: { name, title, blocks } }: { device: Device }) {
  const { view, go, move } = useAddress(route.useSearch(), route.useNavigate());
  const block = blocks.find(({ name }) => name === view.block) ?? blocks[0];
  const wanted = view.q?.trim().toLowerCase() ?? "";
  const rows = (block?.registers ?? []).filter((register) =>
    [hexOf(register.offset), nameOf(register), ...fieldsOf(register).flatMap(Object.values)].some(
      (text) => text.toLowerCase().includes(wanted),
    ),
  );
  const facts = block && [
    formatCount(block.registers.length, "register"),
    formatBytes(block.size) + (block.base == null ? "" : ` at ${hexOf(block.base)}`),
  ];
  return (
    <Page
      title={name}
      summary={title}
      trail={
        <>
          <RecordingsTrail />
          <Link to="/recordings/maps" activeOptions={{ exact: true }}>
            Register maps
          </Link>
        </>
      }
    >
      <Panel
        title={block?.name}
        note={facts?.join(" · ")}
        actions={
          <>
            <TextInput
              size="xs"
              aria-label="Find a register"
              placeholder="Name, field or offset"
              leftSection={<Search />}
              value={view.q ?? ""}
              onChange={({ target }) => move({ q: target.value || undefined, page: undefined })}
            />
            {blocks.length > 1 && (
              <NativeSelect
                size="xs"
                aria-label="Block"
                data={blocks.map(({ name }) => name)}
                value={block?.name}
                onChange={({ target }) => go({ block: target.value, page: undefined })}
              />
            )}
          </>
        }
      >
        <div className={classes.compact}>
          <DataTable
            label="Registers"
            rows={rows}
            columns={COLUMNS}
            kept={{ order: view, onChange: ({ page }) => go({ page }) }}
            empty={<Empty>No register of this block matches.</Empty>}
          />
        </div>
      </Panel>
    </Page>
  );
}
