// SPDX-License-Identifier: Apache-2.0
import fc from "fast-check";

fc.configureGlobal({ seed: 1, numRuns: 300 });
