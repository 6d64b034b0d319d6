import type { Api } from "./chat";

/** What the Playwright helper hands a fresh page, as `globalThis.etabliStart`. Only the browser's own driver can set it. */
export interface Start {
  manifest: string;
  files: [path: string, text: string][];
  repeats: number;
  timeoutSeconds: number;
  /** With null, the page looks for a local engine. */
  connections: { name: string; address: string; key: string }[] | null;
  api: Api | null;
  model: string | null;
  allowLabModels: boolean;
  /** The MCP servers that are approved, with the values of their variables. */
  servers: { name: string; values: Record<string, string> }[];
}
