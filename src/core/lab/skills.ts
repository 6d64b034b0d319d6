// Skills: folders with a SKILL.md, of which the model sees the name and description until it asks for more.
import { asText, own, plain, type Json } from "../base/json";
import type { ModelLanguage } from "../base/model-language";
import { say, SKILL_TEXT } from "../base/model-text";
import { attempt, fail, type Problem } from "../base/problem";
import { fileStem, lineAt } from "../base/text";
import { cutAtHash, parseYamlFile } from "../files/document";
import { folderOf, isTextFile, nameOf, readFile, type FileSource } from "../files/files";
import type { Tool } from "./tools-file";

export interface Skill {
  name: string;
  description: string;
  body: string;
  /** The other files of its folder, by their path from there. Missing if it has none. */
  files?: Record<string, string>;
  /** The name of the tool that loads it, if `describe` changed that. */
  loader?: string;
  /** Of the lines that Établi adds about it. Missing if that is English. */
  language?: ModelLanguage;
}

const LONGEST_DESCRIPTION = 1024;
const FOR_PEOPLE = "disable-model-invocation";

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
export function parseSkill(file: string, text: string): { skill: Skill; isOffered: boolean; warnings: Problem[] } {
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
  const warnings = cutAtHash(file, yaml, true);
  if (!/^(?=.{1,64}$)[a-z0-9]+(-[a-z0-9]+)*$/.test(written) || written !== folder)
    warnings.push({ code: "skill-name", folder, at: at("name") });
  if (description.length > LONGEST_DESCRIPTION || !/\s/.test(description))
    warnings.push({ code: "skill-description", limit: LONGEST_DESCRIPTION, at: at("description") });
  if (body === "") warnings.push({ code: "skill-empty", at: { file, line: lineAt(text, whole.length) } });
  const isOffered = !/^(true|yes|on)$/i.test(plain(own(header, FOR_PEOPLE) ?? false));
  if (!isOffered) warnings.unshift({ code: "skill-not-for-models", at: at(FOR_PEOPLE) });
  return { skill: { name: written || folder, description, body }, isOffered, warnings };
}

/** The text files that belong with a SKILL.md, among `paths`. A skill at the lab's root has none: they would be its cases. */
export function companionsOf(skillFile: string, paths: readonly string[]): string[] {
  const folders = paths.filter(isSkillFile).map((path) => `${folderOf(path)}/`);
  const home = `${folderOf(skillFile)}/`;
  const inner = folders.filter((folder) => folder !== home && folder.startsWith(home));
  return paths.filter(
    (path) =>
      path.startsWith(home) && !isSkillFile(path) && isTextFile(path) && !inner.some((each) => path.startsWith(each)),
  );
}

export const skillFilesAmong = (paths: readonly string[]): string[] =>
  paths.filter(isSkillFile).flatMap((file) => [file, ...companionsOf(file, paths)]);

function readSkill(source: FileSource, file: string, paths: readonly string[]): ReturnType<typeof parseSkill> {
  const { skill, ...rest } = parseSkill(file, readFile(source, file));
  const files = companionsOf(file, paths).flatMap((path) => {
    const text = attempt(() => source.read(path)).value;
    // Such as a font, under an extension that we do not know.
    return text === undefined || text.includes("\0") ? [] : [[path.slice(folderOf(file).length + 1), text]];
  });
  return { skill: files.length > 0 ? { ...skill, files: Object.fromEntries(files) } : skill, ...rest };
}

const loaderOf = (skills: Skill[], language?: ModelLanguage): Tool => ({
  name: SKILL_TEXT.tool,
  description: say(
    language,
    "Gives the full instructions of one skill. Call it before you answer a request that a skill covers.",
  ),
  parameters: {
    type: "object",
    properties: {
      name: { type: "string", enum: skills.map(({ name }) => name), description: say(language, "The skill's name") },
      ...(skills.some(({ files }) => files) && {
        file: {
          type: "string",
          description: say(language, "Only to read one of the skill's other files: its path, as the skill lists it"),
        },
      }),
    },
    required: ["name"],
  },
  runner: { kind: "skill", skills },
  confirm: false,
});

/** The one tool that loads them, or none if the folder has no skill. One that cannot be read is left out. */
export function readSkills(
  source: FileSource,
  folder: string,
  language?: ModelLanguage,
): { tools: Tool[]; warnings: Problem[] } {
  const paths = (attempt(() => source.list(folder)).value ?? []).toSorted();
  const skills: Skill[] = [];
  const warnings = paths.filter(isSkillFile).flatMap((file): Problem[] => {
    const { value, problem } = attempt(() => {
      const read = readSkill(source, file, paths);
      const { name } = read.skill;
      return skills.some((other) => other.name === name) ? fail({ code: "duplicate-name", name }) : read;
    });
    if (problem) return [{ code: "skill-left-out", cause: { ...problem, at: undefined }, at: problem.at ?? { file } }];
    if (value.isOffered) skills.push({ ...value.skill, ...(language === "fr" && { language }) });
    return value.warnings;
  });
  if (!paths.some(isSkillFile)) warnings.push({ code: "no-skills", folder });
  return { tools: skills.length > 0 ? [loaderOf(skills, language)] : [], warnings };
}

export function loadedSkill({ body, files, loader = SKILL_TEXT.tool, language }: Skill): string {
  if (!files) return body;
  const paths = Object.keys(files).join(", ");
  return `${body}\n\n${say(language, 'This skill has other files. To read one, call {} with its path as "file": {}', loader, paths)}`;
}

/** Where a skill goes that the user has given this name. The path of a SKILL.md, or of a file for a skill among `paths`, stays as it is. */
export function skillPath(typed: string, paths: readonly string[]): string {
  const path = typed.replaceAll("\\", "/");
  const isInSkill = paths.some((each) => isSkillFile(each) && path.startsWith(`${folderOf(each)}/`));
  const isPath = isSkillFile(path) ? path.includes("/") : isInSkill && /\.\w+$/.test(path);
  return isPath ? typed : `${fileStem(typed.replace(/\.md$/i, "")) || "skill"}/SKILL.md`;
}

export const skillsOf = (tools: readonly Tool[]): Skill[] =>
  tools.flatMap(({ runner }) => (runner.kind === "skill" ? runner.skills : []));
