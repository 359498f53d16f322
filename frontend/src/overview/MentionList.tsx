// SPDX-License-Identifier: Apache-2.0
import { Link, linkOptions } from "@tanstack/react-router";
import type { Mention } from "../api/generated";
import { Tag } from "../ui/labels";
import { Moment } from "../ui/times";
import classes from "./overview.module.css";

function pageOf({ subject, key }: Mention) {
  const params = { id: Number(key) };
  const [name = "", digest = ""] = key.split("/");
  switch (subject) {
    case "board":
      return linkOptions({ to: "/boards/$name", params: { name } });
    case "campaign":
      return linkOptions({ to: "/campaigns/$id", params });
    case "run":
      return linkOptions({ to: "/runs/$id", params });
    case "recording":
      return linkOptions({ to: "/recordings/$id", params });
    case "trace":
      return linkOptions({ to: "/traces/$id", params });
    case "image":
      return linkOptions({ to: "/images/$name/$digest", params: { name, digest } });
    case "build":
      return linkOptions({ to: "/builds/$id", params });
    case "report":
      return linkOptions({ to: "/reports/$id", params });
    case "schedule":
      return linkOptions({ to: "/schedules/$id", params });
    case "experiment":
      return linkOptions({ to: "/experiments" });
    case "storage":
      return linkOptions({ to: "/admin/storage" });
  }
}

type Props = {
  mentions: Mention[];
  /** For a list of several kinds of thing. */
  tagged?: boolean;
};

export function MentionList({ mentions, tagged }: Props) {
  return (
    <ul className={classes.list}>
      {mentions.map((mention) => (
        <li key={`${mention.subject} ${mention.key} ${mention.detail}`}>
          <div className={classes.heading}>
            <Link {...pageOf(mention)}>{mention.title}</Link>
            {tagged && <Tag>{mention.subject}</Tag>}
            <span className={classes.aside}>{mention.at && <Moment at={mention.at} />}</span>
          </div>
          <div className={classes.detail}>{mention.detail}</div>
        </li>
      ))}
    </ul>
  );
}
