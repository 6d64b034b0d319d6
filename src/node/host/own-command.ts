import { fileURLToPath } from "node:url";
import type { OwnCommand } from "../../core/exchange/served";

// The build puts this module in dist/node/.
const ENTRY = "../../bin/etabli.js";

/** With whole paths, since a host that is started from the desktop has neither on its PATH. */
export const OWN_COMMAND: OwnCommand = [process.execPath, fileURLToPath(new URL(ENTRY, import.meta.url))];
