// SPDX-License-Identifier: Apache-2.0
/** The theme's colours as a canvas needs them, since it cannot read CSS variables. */
import { useComputedColorScheme, useMantineTheme } from "@mantine/core";

const GREYS = {
  light: { grid: "#eceef2", text: "#596472" },
  dark: { grid: "#262d35", text: "#9aa4b1" },
};

function useScheme() {
  return useComputedColorScheme("light", { getInitialValueInEffect: false });
}

export function useGreys() {
  return GREYS[useScheme()];
}

/** Turns the name of one of the theme's colours into the shade in which lines are drawn. */
export function useLineShade(): (color: string) => string {
  const { colors } = useMantineTheme();
  const scheme = useScheme();
  return (color) => colors[color]?.[scheme === "dark" ? 4 : 8] ?? color;
}
