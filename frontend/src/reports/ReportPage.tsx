// SPDX-License-Identifier: Apache-2.0
import { Button, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { getRouteApi, Link } from "@tanstack/react-router";
import { Download } from "lucide-react";
import { useState } from "react";
import { useWhyNot } from "../accounts/permissions";
import { api, unwrap } from "../api/client";
import type { ReportDetail } from "../api/generated";
import { BundleDialog } from "../exhibits/BundleDialog";
import { Shelf } from "../exhibits/ExhibitPanel";
import { ActionButton } from "../ui/buttons";
import { ConfirmButton } from "../ui/ConfirmButton";
import { LoadedPage } from "../ui/LoadedPage";
import { Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Panel } from "../ui/Panel";
import { Moment } from "../ui/times";
import { EditReport } from "./dialogs";
import { ItemPanel } from "./ItemPanel";
import { reportQueries } from "./queries";
import { ReportBadge } from "./ReportBadge";
import { NO_ITEMS } from "./ReportsPage";

const route = getRouteApi("/lab/reports/$id");

export function ReportPage() {
  const { id } = route.useParams();
  return (
    <LoadedPage query={useQuery(reportQueries.one(id))}>
      {(report) => <Report key={id} report={report} />}
    </LoadedPage>
  );
}

function Report({ report }: { report: ReportDetail }) {
  const { id, name, description, owner, created_at, imported_from, items } = report;
  const navigate = route.useNavigate();
  const whyNot = useWhyNot().change(owner);
  const [dialog, setDialog] = useState<"edit" | "bundle">();
  const close = () => setDialog(undefined);
  const path = { report_id: id };

  async function remove() {
    await unwrap(api.DELETE("/api/reports/{report_id}", { params: { path } }));
    await navigate({ to: "/reports" });
  }

  return (
    <Page
      title={name}
      trail={<Link to="/reports">Reports</Link>}
      status={<ReportBadge report={report} />}
      summary={
        <>
          #{id} · {owner} · <Moment at={created_at} />
        </>
      }
      actions={
        <>
          <ActionButton variant="default" whyNot={whyNot} onClick={() => setDialog("edit")}>
            Edit name and description
          </ActionButton>
          <ConfirmButton
            label="Delete"
            question={`Delete the report ${name}?`}
            consequence="Its frozen data goes with it. Its campaigns stay, but it no longer keeps them from clean-up."
            whyNot={whyNot}
            action={remove}
          />
          {items.length > 0 && (
            <Button leftSection={<Download />} onClick={() => setDialog("bundle")}>
              Download the bundle
            </Button>
          )}
        </>
      }
    >
      {dialog === "edit" && <EditReport report={report} onClose={close} />}
      {dialog === "bundle" && (
        <BundleDialog
          name={name}
          request={(query) =>
            api.GET("/api/reports/{report_id}/bundle.zip", {
              params: { path, query },
              parseAs: "blob",
            })
          }
          onClose={close}
        />
      )}
      {imported_from !== null && (
        <Notice tone="muted">
          Imported from a bundle by {imported_from}. Its runs are another lab's, and have no pages
          here.
        </Notice>
      )}
      {description && (
        <Text style={{ whiteSpace: "pre-line", overflowWrap: "anywhere" }}>{description}</Text>
      )}
      {items.length === 0 && <Panel>{NO_ITEMS}</Panel>}
      <Shelf>
        {items.map((item, position) => (
          <ItemPanel key={item.id} report={report} item={item} position={position} />
        ))}
      </Shelf>
    </Page>
  );
}
