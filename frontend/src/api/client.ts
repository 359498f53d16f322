// SPDX-License-Identifier: Apache-2.0
import createClient from "openapi-fetch";
import { LabError } from "./errors";
import type { paths } from "./generated";

export const api = createClient<paths>();

type Answer<T> = { data?: T; error?: unknown; response: Response };

/** The body of a successful answer. Anything else throws a LabError. */
export async function unwrap<T>(request: Promise<Answer<T>>): Promise<T> {
  const { data, error, response } = await request.catch((cause: unknown) => {
    // This is how fetch says that the network failed.
    throw cause instanceof TypeError ? new LabError(null) : cause;
  });
  if (!response.ok) throw new LabError(response.status, error);
  return data as T;
}

type Widened<T> = T extends (infer Item)[]
  ? Widened<Item>[]
  : T extends object
    ? { [Key in keyof T]: Widened<T[Key]> }
    : T;

/** openapi-fetch types every tuple in an answer as an array. This gives them back. */
export function withTuples<T>(request: Promise<Answer<Widened<T>>>): Promise<Answer<T>> {
  return request as Promise<Answer<T>>;
}

export function openSocket(path: string): WebSocket {
  return new WebSocket(`${location.origin.replace(/^http/, "ws")}${path}`);
}

type ExportQuery = paths["/api/traces/{artifact_id}/export"]["get"]["parameters"]["query"];
export type ExportFormat = ExportQuery["format"];

export const downloads = {
  trace: (id: number, format: ExportFormat, range: { start: number; end: number } | null) =>
    `/api/traces/${id}/export?format=${format}${range ? `&start_ns=${range.start}&end_ns=${range.end}` : ""}`,
  artifact: (id: number) => `/api/artifacts/${id}`,
  blob: (sha256: string) => `/api/blobs/${sha256}`,
  results: (campaignId: number, file: string) => `/api/campaigns/${campaignId}/${file}`,
};

/**
 * Leaves the download to the browser, which streams it to disk but would hide why it was refused.
 * So this asks first, and hangs up once the answer has begun.
 */
export async function startDownload(url: string): Promise<void> {
  const asking = async () => {
    const response = await fetch(url);
    if (!response.ok) return { response, error: await response.json().catch(() => undefined) };
    await response.body?.cancel();
    return { response };
  };
  await unwrap(asking());
  save(url, "");
}

/** For a file that the lab takes a while to make, and so should be asked for only once. */
export async function saveFile(name: string, request: Promise<Answer<Blob>>): Promise<void> {
  const url = URL.createObjectURL(await unwrap(request));
  save(url, name);
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

function save(href: string, download: string): void {
  Object.assign(document.createElement("a"), { href, download }).click();
}
