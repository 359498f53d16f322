// SPDX-License-Identifier: Apache-2.0
import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Upload } from "lucide-react";
import { MemberLink } from "../accounts/MemberLink";
import type { Image } from "../api/generated";
import { queries } from "../api/queries";
import { RecipePanel } from "../builds/RecipePanel";
import { formatBytes } from "../format/units";
import { Hash } from "../ui/copying";
import { type Column, DataTable } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { Panel } from "../ui/Panel";
import { Moment } from "../ui/times";
import { imageBytes } from "./parts";

const COLUMNS: Column<Image>[] = [
  {
    header: "Name",
    sortBy: (image) => image.name,
    cell: (image) => (
      <Link to="/images/$name/$digest" params={{ name: image.name, digest: image.id }}>
        {image.name}
      </Link>
    ),
  },
  { header: "Id", cell: (image) => <Hash hash={image.id} /> },
  { header: "Description", cell: (image) => image.description },
  { header: "Parts", cell: (image) => Object.keys(image.parts).join(", ") },
  { header: "Recordings", numeric: true, cell: (image) => image.recordings.length || undefined },
  {
    header: "Size",
    numeric: true,
    sortBy: imageBytes,
    cell: (image) => formatBytes(imageBytes(image)),
  },
  { header: "Owner", cell: (image) => image.owner },
  {
    header: "Added",
    sortBy: (image) => Date.parse(image.created_at),
    cell: (image) => <Moment at={image.created_at} />,
  },
];

export function ImagesPage() {
  const images = useQuery(queries.images());
  const upload = (
    <MemberLink to="/images/new" leftSection={<Upload />}>
      Upload an image
    </MemberLink>
  );
  return (
    <Page
      title="Images"
      summary="A name means the newest image that bears it and has no recordings built in."
      actions={upload}
    >
      <RecipePanel />
      <Panel title="Ready to flash">
        <Loaded query={images}>
          {(rows) => (
            <DataTable
              label="Images"
              rows={rows}
              columns={COLUMNS}
              rowKey={(image) => `${image.name} ${image.id}`}
              empty={<Empty action={upload}>This lab has no image to flash yet.</Empty>}
            />
          )}
        </Loaded>
      </Panel>
    </Page>
  );
}
