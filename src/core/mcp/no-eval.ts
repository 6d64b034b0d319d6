// Evaluated before the SDK. Zod otherwise tries `eval` once, which the page's policy reports as a violation.
import { config } from "zod/v4/core";

config({ jitless: true });
