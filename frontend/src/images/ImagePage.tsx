// SPDX-License-Identifier: Apache-2.0
import { useQuery } from "@tanstack/react-query";
import { Link, useParams } from "@tanstack/react-router";
import { MemberLink } from "../accounts/MemberLink";
import { downloads } from "../api/client";
import type { Image } from "../api/generated";
import { queries } from "../api/queries";
import { IncludedRecordings } from "../builds/IncludedRecordings";
import { formatBytes } from "../format/units";
import { NotFound } from "../shell/DeadEnds";
import { PinButton } from "../storage/PinButton";
import { DataTable } from "../ui/DataTable";
import { Facts, RawFacts } from "../ui/Facts";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { Columns, Panel } from "../ui/Panel";
import { Moment } from "../ui/times";
import { imageBytes } from "./parts";

export function ImagePage() {
  const { name, digest } = useParams({ from: "/lab/images/$name/$digest" });
  return (
    <Loaded query={useQuery(queries.images())}>
      {(images) => {
        const namesakes = images.filter((image) => image.name === name);
        const image = namesakes.find(({ id }) => id === digest);
        if (!image)
          return <NotFound reason="There is no such image. Clean-up may have removed it." />;
        const named = namesakes.find(({ recordings }) => recordings.length === 0);
        return <ImageDetails image={image} newest={image === named} />;
      }}
    </Loaded>
  );
}

function ImageDetails({ image, newest }: { image: Image; newest: boolean }) {
  const whyById =
    image.recordings.length > 0
      ? "It has recordings built in, so campaigns name it by its id."
      : "A newer image has taken this name.";
  return (
    <Page
      title={image.name}
      trail={<Link to="/images">Images</Link>}
      summary={newest ? undefined : whyById}
      actions={
        <>
          <PinButton target={{ image_id: image.id }} />
          <MemberLink to="/campaigns/new" search={{ image: newest ? image.name : image.id }}>
            Use in a campaign
          </MemberLink>
        </>
      }
    >
      <Panel title="Parts">
        <DataTable
          label="Parts"
          rows={Object.entries(image.parts)}
          columns={[
            { header: "Part", cell: ([part]) => part },
            { header: "Size", numeric: true, cell: ([, blob]) => formatBytes(blob.size) },
            { header: "SHA-256", cell: ([, blob]) => <code>{blob.sha256}</code> },
            {
              header: "File",
              cell: ([part, blob]) => (
                <a href={downloads.blob(blob.sha256)} download={`${image.name}-${part}`}>
                  Download {part}
                </a>
              ),
            },
          ]}
        />
      </Panel>
      <IncludedRecordings recordings={image.recordings} />
      <Columns>
        <Panel title="About">
          <Facts
            facts={[
              ["Id", <code key="id">{image.id}</code>],
              ["Description", image.description || "None"],
              [
                "Kernel arguments",
                image.kernel_args ? <code key="args">{image.kernel_args}</code> : "None",
              ],
              [
                "Public key",
                image.signing_key ? <code key="key">{image.signing_key}</code> : "None",
              ],
              ["Size", formatBytes(imageBytes(image))],
              ["Owner", image.owner],
              ["Added", <Moment key="added" at={image.created_at} />],
            ]}
          />
        </Panel>
        <Panel title="Sources">
          <RawFacts values={image.sources} empty="How this image was built is not recorded." />
        </Panel>
      </Columns>
    </Page>
  );
}
