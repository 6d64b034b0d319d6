import { asText, own, type JsonObject } from "../base/json";
import { listOrNone, say, TOOL_TEXT } from "../base/model-text";
import { fail } from "../base/problem";
import { errorText, shorten } from "../base/text";
import { failed, succeeded, type ToolResult } from "../base/tool-result";
import type { Notes } from "../lab/notes";
import { loadedSkill, type Skill } from "../lab/skills";
import type { Tool } from "../lab/tools-file";
import type { CallWatcher } from "../mcp/platform";
import type { World } from "../mcp/world";
import { runBuiltin } from "./notes";
import type { Sandbox } from "./sandbox";

/** A skill and its files go whole: half of a procedure is a wrong one. */
function loadSkill(skill: Skill, file: string): ToolResult {
  const { files = {}, language } = skill;
  const path = file.replace(/^\.\//, "");
  const text = path === "" || path === "SKILL.md" ? loadedSkill(skill) : own(files, path);
  if (typeof text === "string") return { ok: true, text };
  const known = listOrNone(Object.keys(files), language);
  return failed(say(language, 'no file named "{}". Files: {}', shorten(file, 80), known), language);
}

export type Dispatch = (tool: Tool, args: JsonObject, watcher: CallWatcher) => Promise<ToolResult>;

/** Runs the tools of one run, which share a `state`. A tool's failure is a result, for the model to read; a server's rejects. */
export function dispatcher(notes: Notes, sandbox: Sandbox, world?: World, start: JsonObject = {}): Dispatch {
  let state = start;
  return async ({ runner, confirm }, args, watcher) => {
    const { language } = watcher;
    switch (runner.kind) {
      case "manual":
        return failed(TOOL_TEXT.manual, language);
      case "mcp": {
        const { server, setup, tool } = runner;
        const served = { server, setup, tool, args, writes: confirm };
        return { ...(await (world ?? fail({ code: "server-stopped", server })).call(served, watcher)), served };
      }
      case "skill":
        return loadSkill(
          runner.skills.find(({ name }) => name === args.name)!,
          asText(args.file),
        );
      case "result":
        return { ...succeeded(runner.text, language), ...(runner.standsIn && { standsIn: runner.standsIn }) };
      case "builtin":
        try {
          return succeeded(runBuiltin(runner.name, args, notes, language), language);
        } catch (error) {
          return failed(errorText(error), language);
        }
      case "script": {
        const result = await sandbox({ file: runner.file, source: runner.source, args, notes, state }, watcher.signal);
        const logged = result.logs && { logs: result.logs };
        if (!result.ok) {
          const { reason, line, limit } = result;
          return {
            ...failed(reason, language),
            ...logged,
            thrownAt: { file: runner.file, line },
            ...(limit && { limit }),
          };
        }
        const before = state;
        state = result.state;
        return {
          ...succeeded(result.text, language),
          ...logged,
          ...(Object.keys(state).length + Object.keys(before).length > 0 && { state }),
        };
      }
    }
  };
}
