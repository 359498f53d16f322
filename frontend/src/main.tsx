// SPDX-License-Identifier: Apache-2.0
import "@fontsource-variable/inter/wght.css";
import "@mantine/core/styles.css";
import "./shell/base.css";
import { MantineProvider } from "@mantine/core";
import { QueryClientProvider } from "@tanstack/react-query";
import { RouterProvider } from "@tanstack/react-router";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { createQueryClient } from "./api/cache";
import { createConsoleRouter } from "./routes";
import { cssVariables, theme } from "./shell/theme";

const queryClient = createQueryClient(() => {
  // With no account in the cache, the routes' guard sends the user to sign in.
  queryClient.clear();
  void router.invalidate();
});
const router = createConsoleRouter(queryClient);

createRoot(document.getElementById("console") as HTMLElement).render(
  <StrictMode>
    <MantineProvider theme={theme} cssVariablesResolver={cssVariables} defaultColorScheme="auto">
      <QueryClientProvider client={queryClient}>
        <RouterProvider router={router} />
      </QueryClientProvider>
    </MantineProvider>
  </StrictMode>,
);
