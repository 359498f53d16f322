// SPDX-License-Identifier: Apache-2.0
import { Box } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, saveFile } from "../api/client";
import type { FileRequest, NewItem } from "../api/generated";
import { ExportPopover } from "../ui/ExportPopover";
import { TemplateChoice, useTemplate } from "./TemplateChoice";
import { isFigure, type Kind } from "./words";

type Format = FileRequest["format"];
type Formats = Partial<Record<Format, [name: string, use: string]>>;

const FIGURE: Formats = {
  pdf: ["PDF", "For a paper, with its fonts embedded"],
  svg: ["SVG", "For the web and drawing programs"],
  png: ["PNG", "For slides"],
  tex: ["LaTeX", "A figure around the PDF, with its caption"],
};

const DATA: Formats = {
  csv: ["CSV", "Every digit, for spreadsheets and scripts"],
  parquet: ["Parquet", "For pandas, Polars and DuckDB"],
  json: ["JSON", "For scripts"],
};

function formatsOf(kind: Kind): Formats {
  if (isFigure(kind)) return { ...FIGURE, ...DATA };
  return { tex: ["LaTeX", kind === "table" ? "A booktabs table" : "Macros for the text"], ...DATA };
}

/** One exhibit as a file. */
export function DownloadMenu({ item }: { item: NewItem }) {
  const [opened, setOpened] = useState(false);
  const [template, setTemplate] = useTemplate();
  const saving = useMutation({
    mutationFn: (format: Format) =>
      saveFile(
        `${item.name}.${format}`,
        api.POST("/api/results/file", { body: { ...item, format, template }, parseAs: "blob" }),
      ),
  });

  function choose(format: Format) {
    setOpened(false);
    saving.mutate(format, { onError: () => setOpened(true) });
  }

  return (
    <ExportPopover
      label="Download"
      opened={opened}
      loading={saving.isPending}
      error={saving.error}
      formats={formatsOf(item.exhibit.kind ?? "table")}
      onOpenedChange={(opened) => {
        saving.reset();
        setOpened(opened);
      }}
      onChoose={choose}
    >
      <Box p={10} pt={6}>
        <TemplateChoice value={template} onChange={setTemplate} />
      </Box>
    </ExportPopover>
  );
}
