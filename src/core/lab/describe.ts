// A variant's `describe` file, which rewords or hides tools and leaves their source alone.
import { asObject, isObject, own } from "../base/json";
import { attempt, type Problem } from "../base/problem";
import { parseDataFile } from "../files/document";
import { Field } from "../files/field";
import { plainName, prefixedName } from "./server-listing";
import type { Tool } from "./tools-file";

export interface Described {
  tools: Tool[];
  /** Where in the file each tool's wording is, or would go, by the tool's name. */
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

export function describeTools(tools: readonly Tool[], file: string, text: string): Described {
  const root = new Field(parseDataFile(file, text.replace(/^\s*$/, "{}")));
  const written = Object.keys(root.isSet ? root.object() : {});
  const keys = new Map(tools.map((tool) => [tool.name, keyOf(tool, tools, written)]));
  const strangers = written
    .filter((name) => ![...keys.values()].includes(name))
    .map((name): Problem => ({ code: "describes-unknown", name, known: [...keys.keys()], at: root.at(name).place }));

  function parametersOf({ name: tool, parameters, runner }: Tool, texts: Field): Tool["parameters"] {
    const properties = { ...asObject(parameters.properties) };
    for (const name of Object.keys(texts.object())) {
      const [property, known, field] = [own(properties, name), Object.keys(properties), texts.at(name)];
      if (isObject(property)) properties[name] = { ...property, description: field.text() };
      else if (runner.kind !== "mcp" && runner.kind !== "skill") field.fail({ code: "describes-unknown", name, known });
      else strangers.push({ code: "describes-unknown", tool: keys.get(tool), name, known, at: field.place });
    }
    return { ...parameters, properties };
  }

  const described = tools.flatMap((tool) => {
    const overlay = root.at(keys.get(tool.name)!);
    if (!overlay.isSet) return [tool];
    overlay.only(["description", "parameters", "hidden"]);
    if (overlay.at("hidden").optional((field) => field.boolean())) return [];
    const description = overlay.at("description").optional((field) => field.text()) ?? tool.description;
    const parameters = overlay.at("parameters").optional((texts) => parametersOf(tool, texts));
    return [{ ...tool, description, parameters: parameters ?? tool.parameters }];
  });
  return { tools: described, keys, strangers };
}

export function overlaidDescription(file: string, text: string, tool: string): string | null {
  const description = own(own(attempt(() => parseDataFile(file, text)).value?.value, tool), "description");
  return typeof description === "string" ? description : null;
}
