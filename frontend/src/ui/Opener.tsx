// SPDX-License-Identifier: Apache-2.0
import { ChevronDown, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import classes from "./ui.module.css";

type Props = { opened: boolean; onClick: () => void; children: ReactNode };

/** A name that opens to show more beneath it. */
export function Opener({ opened, onClick, children }: Props) {
  return (
    <button type="button" className={classes.opener} aria-expanded={opened} onClick={onClick}>
      {opened ? <ChevronDown /> : <ChevronRight />}
      {children}
    </button>
  );
}
