// SPDX-License-Identifier: Apache-2.0
import { Fragment } from "react";
import { formatNumber } from "../../format/units";
import { onTab } from "../address";
import { EventLink, ViewLink } from "../inspection";
import classes from "../recordings.module.css";
import type { EventDetail, Variable } from "../types";
import { Section } from "../Workbench";

const ROLES = { address: "Address", value: "Value", size: "Size", constraint: "Constraint" };

/** The events whose expressions name a variable. */
export function Uses({ variable: { uses, used_by } }: { variable: Variable }) {
  if (uses === 0) return <span className="muted">no event</span>;
  return (
    <span className={classes.prose}>
      {used_by.map((index) => (
        <Fragment key={index}>
          <EventLink index={index} />{" "}
        </Fragment>
      ))}
      {uses > used_by.length && `and ${formatNumber(uses - used_by.length)} more`}
    </span>
  );
}

export function FormulaView({ formula }: { formula: EventDetail["formulas"][number] }) {
  const { role, text, recorded, depends_on } = formula;
  return (
    <Section title={ROLES[role]}>
      <p>
        <code>{text}</code>{" "}
        <span className="muted">
          {recorded === null ? "divides by zero" : <code>→ {recorded}</code>} as recorded
        </span>
      </p>
      <table aria-label={`What the ${role} depends on`} className={classes.dense}>
        <tbody>
          {depends_on.map(({ name, recorded, event }) => (
            <tr key={`${name} ${event}`}>
              <td>{name}</td>
              <td>{recorded}</td>
              <td>
                {event === null ? (
                  <ViewLink change={onTab("template")}>parameter</ViewLink>
                ) : (
                  <>
                    from <EventLink index={event} />
                  </>
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Section>
  );
}
