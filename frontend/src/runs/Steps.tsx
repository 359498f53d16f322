// SPDX-License-Identifier: Apache-2.0
import { Check, CircleDot, X } from "lucide-react";
import { useEffect, useRef } from "react";
import type { StepOutput } from "../api/generated";
import { TONES } from "../api/states";
import { Empty } from "../ui/Empty";
import { Panel } from "../ui/Panel";
import { Elapsed } from "../ui/times";
import classes from "./runs.module.css";

const ICONS = { running: CircleDot, done: Check, failed: X };

export function Steps({ steps, endedAt }: { steps: StepOutput[]; endedAt: string | null }) {
  const list = useRef<HTMLOListElement>(null);
  const count = steps.length;
  useEffect(() => {
    if (count > 0) list.current?.scrollTo({ top: list.current.scrollHeight });
  }, [count]);
  return (
    <Panel title="Steps" note="Timed by the lab host">
      {count === 0 ? (
        <Empty>{endedAt ? "No step was begun." : "Waiting for the worker."}</Empty>
      ) : (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        <ol ref={list} className={classes.steps} tabIndex={0}>
          {steps.map(({ name, state, detail, started_at, finished_at }) => {
            const Icon = ICONS[state];
            return (
              <li key={`${started_at} ${name}`}>
                <Icon role="img" aria-label={state} color={`var(--${TONES[state]})`} />
                <span className={classes.stepName} title={`${name}\n${detail}`}>
                  {name} <small>{detail}</small>
                </span>
                <span className="muted">
                  <Elapsed from={started_at} to={finished_at ?? endedAt} />
                </span>
              </li>
            );
          })}
        </ol>
      )}
    </Panel>
  );
}
