// SPDX-License-Identifier: Apache-2.0
import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [react()],
  test: { setupFiles: "vitest.setup.ts" },
  build: {
    // The page's content security policy allows no inlined fonts.
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    // Before compression. A browser test holds the first load to its real budget.
    chunkSizeWarningLimit: 700,
  },
});
