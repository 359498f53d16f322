// SPDX-License-Identifier: Apache-2.0
import { Button, SegmentedControl } from "@mantine/core";
import { useDisclosure, useElementSize } from "@mantine/hooks";
import type { UseQueryResult } from "@tanstack/react-query";
import { Keyboard, Maximize2, Pause, Play, ZoomIn, ZoomOut } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import type { Address } from "../shell/useAddress";
import { IconButton } from "../ui/buttons";
import { Loaded } from "../ui/Loaded";
import { Badge } from "../ui/labels";
import { Panel } from "../ui/Panel";
import type { TimelineView } from "./address";
import { KeyHelp } from "./KeyHelp";
import { LaneMenu } from "./LaneMenu";
import type { Lane } from "./lanes";
import type { Navigator } from "./navigator";
import { GUTTER_PX } from "./plot";
import { type Scene, Timeline } from "./Timeline";
import classes from "./timeline.module.css";
import { TOOLS, type Tool } from "./useGestures";

const MAX_PIXELS = 4096;

type Props = {
  title: string;
  note?: ReactNode;
  actions?: ReactNode;
  footer: ReactNode;
  /** The query behind the scene, for its loading and error states. */
  query: UseQueryResult<unknown>;
  scene: Scene | undefined;
  hiddenAtFirst?: (lanes: Lane[]) => string[];
  address: Address<TimelineView>;
  navigator: Navigator;
  /** Is told how many pixels the time axis has, so that it can fetch that many. */
  onResize?: (pixels: number) => void;
};

export function TimelinePanel({ scene, address, navigator, onResize, ...props }: Props) {
  const { ref, width: exactWidth } = useElementSize();
  const width = Math.floor(exactWidth);
  const [tool, setTool] = useState<Tool>("Select");
  const [helping, help] = useDisclosure();
  const lanes = scene?.lanes ?? [];
  const { hide: hidden = props.hiddenAtFirst?.(lanes) ?? [], fit = false } = address.view;
  const hideable = [...lanes, ...(scene?.guests ?? []), ...(scene?.intervals?.lanes ?? [])];
  useEffect(() => {
    if (width > 0) onResize?.(Math.min(MAX_PIXELS, width - GUTTER_PX));
  }, [width, onResize]);

  const toolbar = (
    <>
      {navigator.limits.growing && <Follow navigator={navigator} />}
      <SegmentedControl
        size="xs"
        aria-label="What a drag does"
        data={[...TOOLS]}
        value={tool}
        onChange={(chosen) => setTool(chosen as Tool)}
        classNames={{ label: classes.tool }}
      />
      <IconButton label="Zoom in" onClick={() => navigator.zoom(0.5)}>
        <ZoomIn />
      </IconButton>
      <IconButton label="Zoom out" onClick={() => navigator.zoom(2)}>
        <ZoomOut />
      </IconButton>
      <IconButton label="See it all" onClick={navigator.reset}>
        <Maximize2 />
      </IconButton>
      <IconButton label="Keys and gestures" onClick={help.open}>
        <Keyboard />
      </IconButton>
      <LaneMenu lanes={hideable} hidden={hidden} fit={fit} onChange={address.move} />
      {props.actions}
    </>
  );
  return (
    <Panel title={props.title} note={props.note} actions={toolbar}>
      <div className={classes.scroller}>
        <div ref={ref} className={classes.measure}>
          <Loaded query={props.query}>
            {() =>
              scene &&
              width > 0 && (
                <Timeline {...{ scene, hidden, fit, navigator, tool, width }} onHelp={help.open} />
              )
            }
          </Loaded>
        </div>
      </div>
      <div className={classes.footer}>
        <span>{props.footer}</span>
        {lanes.length > 0 && (
          <span>Line: mean. Band: minimum to maximum. Hatching: no samples.</span>
        )}
      </div>
      <KeyHelp opened={helping} onClose={help.close} />
    </Panel>
  );
}

function Follow({ navigator: { following, hold, toEnd } }: { navigator: Navigator }) {
  return (
    <>
      {following && <Badge tone="busy">live</Badge>}
      <Button
        variant="default"
        leftSection={following ? <Pause /> : <Play />}
        onClick={() => (following ? hold() : toEnd())}
      >
        {following ? "Pause" : "Follow live"}
      </Button>
    </>
  );
}
