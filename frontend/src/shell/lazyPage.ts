// SPDX-License-Identifier: Apache-2.0
import { lazyRouteComponent } from "@tanstack/react-router";
import { type ReactNode, useEffect } from "react";

const RETRY_MS = 1000;

const labAnswers = () =>
  fetch("/api/health").then(
    ({ ok }) => ok,
    () => false,
  );

/** A browser never asks again for a script that it could not get. */
function Reloading() {
  useEffect(() => location.reload(), []);
  return null;
}

/**
 * A page whose script is fetched when it is first wanted. If the lab is away, it waits: the router
 * would reload at once, and so trade the whole console for the browser's error page.
 */
export function lazyPage<Name extends string>(
  load: () => Promise<Record<NoInfer<Name>, () => ReactNode>>,
  name: Name,
) {
  return lazyRouteComponent(async () => {
    try {
      return { default: (await load())[name] as () => ReactNode };
    } catch (error) {
      if (await labAnswers()) throw error;
      do await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      while (!(await labAnswers()));
      return { default: Reloading as () => ReactNode };
    }
  });
}
