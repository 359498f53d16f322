// SPDX-License-Identifier: Apache-2.0
import type { ComponentProps } from "react";
import { Loaded } from "./Loaded";
import classes from "./ui.module.css";

/** For figures that stay in view while newer ones are fetched. If that takes long, they fade. */
export function LoadedFigures<T>(props: ComponentProps<typeof Loaded<T>>) {
  return (
    <div className={classes.figures} aria-busy={props.query.isPlaceholderData}>
      <Loaded {...props} />
    </div>
  );
}
