// Skills: folders with a SKILL.md, of which the model sees the name and description until it asks for more.
import { asText, own, type Json } from "../base/json";
import { LIMITS } from "../base/limits";
import { SKILL_TEXT } from "../base/model-text";
import { attempt, fail, type Problem } from "../base/problem";
import { lineAt } from "../base/text";
import { parseYamlFile } from "./document";
import { folderOf, nameOf, readFile, type FileSource } from "./files";
import type { Tool } from "./tools-file";

export interface Skill {
  name: string;
  description: string;
  body: string;
}

const LONGEST_DESCRIPTION = 1024;

export const isSkillFile = (path: string): boolean => nameOf(path).toLowerCase() === "skill.md";

/** Descriptions often hold a colon and no quotes, which other hosts let pass. */
function frontMatter(file: string, yaml: string): Json {
  const quoted = yaml.replace(
    /^(description: +)([^"'|>\s].*: .*?)\r?$/m,
    (_, key: string, text: string) => key + JSON.stringify(text),
  );
  return (attempt(() => parseYamlFile(file, yaml)).value ?? parseYamlFile(file, quoted)).value;
}

/** Throws if a model could not be offered it. What is only unwise is a warning. */
export function parseSkill(file: string, text: string): { skill: Skill; warnings: Problem[] } {
  const at = (key: string) => ({ file, line: lineAt(text, text.indexOf(`\n${key}:`) + 1) });
  const [whole, yaml = ""] =
    /^(---[ \t]*\r?\n(?:.*\r?\n)*?)---[ \t]*(?:\r?\n|$)/.exec(text) ??
    fail({ code: "skill-no-header", at: { file, line: 1 } });
  const header = frontMatter(file, yaml);
  const folder = nameOf(folderOf(file));
  const written = asText(own(header, "name")).trim();
  const description = asText(own(header, "description")).trim();
  if (description === "") fail({ code: "missing-key", key: "description", at: at("description") });
  const body = text.slice(whole.length).trim();
  const warnings: Problem[] = [];
  if (!/^(?=.{1,64}$)[a-z0-9]+(-[a-z0-9]+)*$/.test(written) || written !== folder)
    warnings.push({ code: "skill-name", folder, at: at("name") });
  if (description.length > LONGEST_DESCRIPTION || !/\s/.test(description))
    warnings.push({ code: "skill-description", limit: LONGEST_DESCRIPTION, at: at("description") });
  if (body === "" || body.length > LIMITS.toolResultCharacters)
    warnings.push({
      code: "skill-body",
      length: body.length,
      limit: LIMITS.toolResultCharacters,
      at: { file, line: lineAt(text, whole.length) },
    });
  return { skill: { name: written || folder, description, body }, warnings };
}

/** The one tool that loads them, or none if the folder has no skill. */
export function readSkills(source: FileSource, folder: string): { tools: Tool[]; warnings: Problem[] } {
  const paths = (attempt(() => source.list(folder)).value ?? []).filter(isSkillFile).toSorted();
  const read = paths.map((path) => parseSkill(path, readFile(source, path)));
  const skills = read.map(({ skill }) => skill);
  const names = skills.map(({ name }) => name);
  const twice = names.findIndex((name, index) => names.indexOf(name) !== index);
  if (twice !== -1) fail({ code: "duplicate-name", name: names[twice]!, at: { file: paths[twice]!, line: 2 } });
  const tool: Tool = {
    name: SKILL_TEXT.tool,
    description: SKILL_TEXT.description,
    parameters: {
      type: "object",
      properties: { name: { type: "string", enum: names, description: SKILL_TEXT.parameter } },
      required: ["name"],
    },
    runner: { kind: "skill", skills },
    confirm: false,
  };
  if (skills.length === 0) return { tools: [], warnings: [{ code: "no-skills", folder }] };
  return { tools: [tool], warnings: read.flatMap(({ warnings }) => warnings) };
}

export const skillsOf = (tools: readonly Tool[]): Skill[] =>
  tools.flatMap(({ runner }) => (runner.kind === "skill" ? runner.skills : []));
