// SPDX-License-Identifier: Apache-2.0
import { type CSSVariablesResolver, createTheme } from "@mantine/core";

export const theme = createTheme({
  fontFamily: "'Inter Variable', system-ui, sans-serif",
  fontFamilyMonospace: "ui-monospace, 'SF Mono', Menlo, Consolas, 'DejaVu Sans Mono', monospace",
  fontSizes: { xs: "0.75rem", sm: "0.8125rem", md: "0.875rem" },
  headings: { fontWeight: "600" },
  primaryColor: "cyan",
  primaryShade: 9,
  defaultRadius: 6,
  respectReducedMotion: true,
  colors: {
    dark: [
      "#dde2e8",
      "#bcc4ce",
      "#9aa4b1",
      "#6b7684",
      "#39424d",
      "#2b323b",
      "#20262d",
      "#181d23",
      "#12161b",
      "#0d1014",
    ],
  },
  components: {
    Button: { defaultProps: { size: "xs", fz: "sm", fw: 500 } },
    ActionIcon: { defaultProps: { variant: "subtle", color: "gray" } },
    Tooltip: { defaultProps: { events: { hover: true, focus: true, touch: true } } },
    Input: { styles: { input: { "--input-height-sm": "32px" } } },
    Modal: { styles: { title: { fontWeight: 600, overflowWrap: "anywhere" } } },
    Drawer: { styles: { title: { fontWeight: 600, overflowWrap: "anywhere" } } },
    Text: { defaultProps: { size: "sm" } },
    InputWrapper: {
      styles: { label: { fontWeight: 500 } },
      defaultProps: { inputWrapperOrder: ["label", "input", "description", "error"] },
    },
  },
});

/** Mantine's own greys, links and errors fall short of WCAG's contrast. */
const readable = {
  "--mantine-color-dimmed": "var(--muted)",
  "--mantine-color-placeholder": "var(--muted)",
  "--mantine-color-anchor": "var(--accent)",
  "--mantine-color-cyan-filled-hover": "#095c6b",
  "--mantine-color-error": "var(--bad)",
};

export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: { ...readable, "--mantine-color-text": "#1b2229" },
  dark: readable,
});
