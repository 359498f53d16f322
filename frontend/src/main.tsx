// SPDX-License-Identifier: Apache-2.0
import { createRoot } from "react-dom/client";

const container = document.getElementById("console");
if (container) createRoot(container).render(<h1>Boardyard</h1>);
