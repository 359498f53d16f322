// SPDX-License-Identifier: Apache-2.0
import type { ComponentProps } from "react";
import { hasStatus } from "../api/errors";
import { NotFound } from "../shell/DeadEnds";
import { Loaded } from "./Loaded";

/** For a page about one thing, which may not exist. */
export function LoadedPage<T>(props: ComponentProps<typeof Loaded<T>>) {
  const { error } = props.query;
  return hasStatus(error, 404) ? <NotFound reason={error.message} /> : <Loaded {...props} />;
}
