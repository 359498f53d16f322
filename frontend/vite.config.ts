// SPDX-License-Identifier: Apache-2.0
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  // The page's content security policy allows no inlined fonts.
  build: { assetsInlineLimit: 0, reportCompressedSize: false },
});
