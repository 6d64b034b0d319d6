// A variant's `describe` file, which rewords, renames, hides or stands in for tools, and leaves their source alone.
import type { Message } from "../base/chat";
import { asObject, asText, fromPointer, isObject, own, sameJson, valueAt, type JsonObject } from "../base/json";
import { attempt, type Problem } from "../base/problem";
import { parseDataFile } from "../files/document";
import { Field } from "../files/field";
import { plainName, prefixedName } from "./server-listing";
import { caseName, isToolName, type Tool } from "./tools-file";

export interface Described {
  tools: Tool[];
  /** As they come, those that are hidden or stood in for. */
  withheld: Tool[];
  /** Where in the file each tool's wording is, or would go, by the name that the tool comes with. */
  keys: Map<string, string>;
  /** Entries that apply to nothing. They are only warnings, since a server's tools come and go. */
  strangers: Problem[];
}

/**
 * A server's tool changes its name when another comes to share it, or ceases to. So it is known by its long name first,
 * which never changes, and by its short one if it is the first to want that.
 */
function keyOf(tool: Tool, all: readonly Tool[], written: readonly string[]): string {
  const { name, runner } = tool;
  if (runner.kind !== "mcp") return name;
  const [long, short] = [prefixedName(runner.server, runner.tool), plainName(runner.tool)];
  const first = all.find((other) => other.runner.kind === "mcp" && plainName(other.runner.tool) === short);
  const keys = [long, name, ...(first === tool ? [short] : [])].filter(
    (key) => key === name || all.every((other) => other.name !== key),
  );
  return keys.find((key) => written.includes(key)) ?? keys[0]!;
}

/** The schema's own object of them. Pydantic puts those of a recursive model behind a `$ref`. */
export function propertiesOf(parameters: JsonObject): JsonObject {
  const holder = parameters.properties ? parameters : valueAt(parameters, fromPointer(asText(parameters.$ref)));
  return asObject(own(holder, "properties"));
}

function renamed(tool: Tool, field: Field): Tool {
  const name = field.optional(() => field.text()) ?? tool.name;
  if (name === tool.name) return tool;
  if (!isToolName(name)) field.mustBe("tool-name");
  const runner = { ...tool.runner };
  if (runner.kind === "skill") runner.skills = runner.skills.map((skill) => ({ ...skill, loader: name }));
  return { ...tool, name, runner, original: tool.name };
}

export function describeTools(tools: readonly Tool[], file: string, text: string): Described {
  const root = new Field(parseDataFile(file, text.replace(/^\s*$/, "{}")));
  const written = Object.keys(root.isSet ? root.object() : {});
  const keys = new Map(tools.map((tool) => [tool.name, keyOf(tool, tools, written)]));
  const strangers = written
    .filter((name) => ![...keys.values()].includes(name))
    .map((name): Problem => ({ code: "describes-unknown", name, known: [...keys.keys()], at: root.at(name).place }));

  function parametersOf({ name: tool, parameters: given, runner }: Tool, texts: Field): Tool["parameters"] {
    const parameters = structuredClone(given);
    const properties = propertiesOf(parameters);
    for (const name of Object.keys(texts.object())) {
      const [property, known, field] = [own(properties, name), Object.keys(properties), texts.at(name)];
      if (isObject(property)) properties[name] = { ...property, description: field.text() };
      else if (runner.kind !== "mcp" && runner.kind !== "skill") field.fail({ code: "describes-unknown", name, known });
      else strangers.push({ code: "describes-unknown", tool: keys.get(tool), name, known, at: field.place });
    }
    return parameters;
  }

  const withheld: Tool[] = [];
  const described = tools.flatMap((tool) => {
    const overlay = root.at(keys.get(tool.name)!);
    if (!overlay.isSet) return [tool];
    overlay.only(["name", "description", "parameters", "hidden", ...(tool.runner.kind === "skill" ? [] : ["result"])]);
    const isHidden = overlay.at("hidden").optional((field) => field.boolean());
    const standIn = overlay.at("result").optional((field) => ({
      kind: "result" as const,
      text: field.text(),
      standsIn: tool.confirm || tool.runner.kind === "script" ? ("write" as const) : ("read" as const),
    }));
    if (isHidden || standIn) withheld.push(tool);
    if (isHidden) return [];
    const description = overlay.at("description").optional((field) => field.text()) ?? tool.description;
    const parameters = overlay.at("parameters").optional((texts) => parametersOf(tool, texts)) ?? tool.parameters;
    const reworded = { ...tool, description, parameters, ...(standIn && { runner: standIn, confirm: false }) };
    return [renamed(reworded, overlay.at("name"))];
  });
  for (const { name, original } of described)
    if (original && described.filter((other) => other.name === name).length > 1)
      root.at(keys.get(original)!).at("name").fail({ code: "duplicate-name", name });
  return { tools: described, withheld, keys, strangers };
}

/** What the model is offered for the tool that cases call so. */
export const offeredAs = (tools: readonly Tool[], name: unknown): Tool | undefined =>
  tools.find((tool) => caseName(tool) === name);

export const isReworded = (tool: Tool, offered: Tool | undefined): boolean =>
  (["name", "description", "parameters"] as const).some((key) => !sameJson(tool[key], offered?.[key]));

/** With their calls under the names that cases use, or under those that the model sees. */
export function withNamesOf(whose: "cases" | "model", tools: readonly Tool[], messages: readonly Message[]): Message[] {
  const names = new Map(
    tools.map((tool) => (whose === "model" ? [caseName(tool), tool.name] : [tool.name, caseName(tool)])),
  );
  const named = <Call extends { name: string }>(call: Call) => ({ ...call, name: names.get(call.name) ?? call.name });
  return messages.map((message) => {
    if (message.role === "assistant") return { ...message, calls: message.calls.map(named) };
    return message.role === "tool" ? named(message) : message;
  });
}

export function overlaidDescription(file: string, text: string, tool: string): string | null {
  const description = own(own(attempt(() => parseDataFile(file, text)).value?.value, tool), "description");
  return typeof description === "string" ? description : null;
}
