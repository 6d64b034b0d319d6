// What another program needs to be told, to start `etabli mcp`.
import type { OwnCommand } from "../exchange/served";

export const launchOf = ([command, ...first]: OwnCommand, args: readonly string[]) => ({
  command,
  args: [...first, ...args],
});

/** Most hosts read `mcpServers`. VS Code has a form of its own. */
export type McpHost = "common" | "vscode";

export function hostConfiguration(host: McpHost, name: string, own: OwnCommand, lab: string, variant: string): string {
  const launch = launchOf(own, ["mcp", lab, `--variant=${variant}`]);
  const whole =
    host === "common" ? { mcpServers: { [name]: launch } } : { servers: { [name]: { type: "stdio", ...launch } } };
  return JSON.stringify(whole, null, 2);
}
