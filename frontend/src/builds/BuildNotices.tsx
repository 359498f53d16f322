// SPDX-License-Identifier: Apache-2.0
import type { Build } from "../api/generated";
import { hasEnded, TONES } from "../api/states";
import { Notice } from "../ui/Notice";
import { BuildLink } from "./BuildLink";

/** The builds that a campaign waits for, or that it went without. */
export function BuildNotices({ builds }: { builds: Build[] }) {
  return builds
    .filter(({ state }) => state !== "passed")
    .map((build) => (
      <Notice
        key={build.id}
        tone={TONES[build.state]}
        title={
          hasEnded(build.state)
            ? `The image ${build.image} was not built`
            : `It builds the image ${build.image} first`
        }
        action={<BuildLink build={build} />}
      >
        {build.step ?? build.message?.split("\n")[0]}
      </Notice>
    ));
}
