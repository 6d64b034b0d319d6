// A variant as a program of its own. No text of the user's enters the code: it all goes into files beside it.
import { transform } from "sucrase";
import { devDependencies } from "../../../package.json";
import PYTHON from "../../programs/main.py?raw";
import TYPESCRIPT from "../../programs/main.ts?raw";
import { wireMessage } from "../base/chat";
import { asObject, type JsonObject } from "../base/json";
import { FRENCH_PHRASES } from "../base/model-text";
import { fail } from "../base/problem";
import { placeholdersIn } from "../cases/variables";
import { inputPathOf, pathNamed } from "../edits/edit-cases";
import { LOCAL_ENGINES } from "../engines/address";
import { ollamaInfo } from "../engines/engine-info";
import { ollamaBody } from "../engines/ollama-wire";
import { llamaSettings } from "../engines/openai-wire";
import type { OwnCommand } from "../exchange/served";
import type { FileSource } from "../files/files";
import { LAB_VERSION, type VariantSpec } from "../lab/manifest";
import type { LabView, VariantView } from "../lab/read-lab";
import { askedVariables } from "../lab/run-input";
import { loadedSkill, skillsOf } from "../lab/skills";
import type { Tool } from "../lab/tools-file";
import { takesInput } from "../lab/variable-use";
import { realTools, type Variant } from "../lab/variant";
import { appendix } from "../run/conversation";
import { FRENCH_RULES } from "../run/fault-text";
import { chatRequest } from "../run/request";
import { realDataCaveats, variantCaveats, type Caveat } from "./caveats";
import { launchOf } from "./hosts";
import { json } from "./json-file";
import { withSections } from "./sections";
import { serverEntries, SERVERS_FOLDER, serverVariables, serverWording } from "./servers";
import { serversFolder } from "./servers-folder";

export type ProgramLanguage = "python" | "typescript";

/** What a program asks unless its environment says otherwise. It holds no key. */
export interface ProgramEngine {
  engine: string;
  model: string;
}

/** For a variant that has no engine to take along. llama-server answers to any name. */
export const defaultEngine = ({ settings }: VariantSpec, model = "default"): ProgramEngine => ({
  engine: LOCAL_ENGINES[0].address,
  model: settings.model ?? model,
});

const SCRIPTS_LAB = "scripts.lab.yaml";

const scriptPath = ({ name }: Tool): string => `tools/${name}.mjs`;

function toolEntry(tool: Tool): JsonObject {
  const { name, description, parameters, confirm, runner } = tool;
  return {
    name,
    description,
    parameters,
    ...(confirm && { confirm }),
    ...(runner.kind === "script" && { run: scriptPath(tool) }),
    ...(runner.kind === "builtin" && { builtin: runner.name }),
    ...(runner.kind === "result" && { result: runner.text }),
    ...(runner.kind === "skill" && { skills: true }),
  };
}

function variablesIn({ prompt, message = "", examples }: Variant, declared: readonly string[]): string[] {
  const used = [prompt, message, ...examples.map(({ content }) => content)].flatMap(placeholdersIn);
  return declared.filter((name) => used.some((placeholder) => placeholder.name === name));
}

function featuresOf(variant: Variant, spec: VariantSpec, variables: readonly string[]) {
  const { tools, schema, settings } = variant;
  const has = (kind: Tool["runner"]["kind"]) => tools.some(({ runner }) => runner.kind === kind);
  const servers = spec.servers.length > 0;
  const schemas = JSON.stringify([schema, tools.map(({ parameters }) => parameters)]);
  return {
    french: variant.language === "fr",
    variables: variables.length > 0,
    message: variant.message !== undefined,
    instructions: variant.instructions.trim() !== "",
    appendix: appendix(variant) !== "",
    examples: variant.examples.length > 0,
    exampleCalls: (servers || tools.length > 0) && variant.examples.some(({ role }) => role === "tool"),
    schema: schema !== null,
    constrain: settings.constrain,
    grammar: variant.grammar !== null,
    // A server's schemas are known only once it runs.
    formats: servers || schemas.includes('"format":"'),
    multiples: servers || schemas.includes('"multipleOf"'),
    tools: servers || tools.length > 0,
    ownTools: tools.length > 0,
    scripts: has("script"),
    builtins: has("builtin"),
    skills: has("skill"),
    notes: has("builtin") || (has("script") && Object.keys(variant.notes).length > 0),
    approval: servers || tools.some(({ confirm }) => confirm),
    servers,
    serverInstructions: servers && settings.serverInstructions,
  };
}

type Features = ReturnType<typeof featuresOf> & { serverPackages: boolean; pythonServers: boolean };
/** By path. A file that is `false` is not needed. */
type Files = Record<string, string | false>;

function textFiles(variant: Variant, has: Features): Files {
  const { tools } = variant;
  const skills = skillsOf(tools).map((skill) => [skill.name, { body: loadedSkill(skill), files: skill.files ?? {} }]);
  return {
    "prompt.txt": variant.prompt,
    "instructions.md": has.instructions && variant.instructions,
    "appendix.txt": has.appendix && appendix(variant),
    "message.txt": variant.message ?? false,
    "examples.json": has.examples && json(variant.examples.map(wireMessage)),
    "schema.json": has.schema && json(variant.schema),
    "grammar.gbnf": variant.grammar ?? false,
    "tools.json":
      has.ownTools &&
      json(tools.map((tool) => ({ ...toolEntry(tool), ...(tool.original && { original: tool.original }) }))),
    "french.json": has.french && json({ phrases: FRENCH_PHRASES, rules: FRENCH_RULES }),
    "skills.json": has.skills && json(Object.fromEntries(skills)),
    ...Object.fromEntries(tools.map((tool) => [scriptPath(tool), tool.runner.kind === "script" && tool.runner.source])),
  };
}

/** As a workspace, the servers' packages are installed by the same command, each in its own version. */
const packageFile = ({ serverPackages }: Features, rest: JsonObject): string =>
  json({ private: true, ...rest, ...(serverPackages && { workspaces: [SERVERS_FOLDER] }) });

function typescriptFiles({ notes }: Variant, has: Features): Files {
  const source = withSections(TYPESCRIPT, has);
  const { code } = transform(source, { transforms: ["typescript"], disableESTransforms: true });
  const needs = {
    "@modelcontextprotocol/client": has.servers,
    ajv: has.schema || has.tools,
    "ajv-formats": has.formats,
    openai: true,
    papaparse: true,
  };
  const dependencies = Object.entries(devDependencies).flatMap(([name, version]) =>
    new Map(Object.entries(needs)).get(name) ? [[name, `^${version}`]] : [],
  );
  return {
    "main.ts": source,
    // Where types were, there are blanks.
    "main.mjs": code.replace(/ +(?=[;)\n])(?<=\S +)|^ +$/gm, "").replace(/\n{3,}/g, "\n\n"),
    "package.json": packageFile(has, { type: "module", dependencies: Object.fromEntries(dependencies) }),
    "notes.json": has.notes && json(notes),
  };
}

/** The scripts stay JavaScript, in a lab of their own for `etabli mcp` to serve. */
function pythonFiles({ tools, notes, language }: Variant, has: Features): Files {
  const needs = [
    "openai>=1.50",
    (has.schema || has.tools) && `jsonschema${has.formats ? "[format-nongpl]" : ""}>=4.20`,
    (has.servers || has.scripts) && "mcp>=2.4",
  ];
  const hasNotes = has.scripts && Object.keys(notes).length > 0;
  const variants = [{ name: "scripts", tools: "scripts.json" }];
  return {
    "main.py": withSections(PYTHON, has),
    "requirements.txt": `${needs.filter(Boolean).join("\n")}\n`,
    "package.json": has.serverPackages && packageFile(has, {}),
    "notes.json": has.builtins && json(notes),
    [SCRIPTS_LAB]:
      has.scripts &&
      json({ version: LAB_VERSION, ...(has.french && { language }), ...(hasNotes && { notes: "notes" }), variants }),
    "scripts.json": has.scripts && json(tools.filter(({ runner }) => runner.kind === "script").map(toolEntry)),
    ...Object.fromEntries(Object.entries(notes).map(([name, text]) => [`notes/${name}`, hasNotes && text])),
  };
}

/** What the bench sends, apart from what a program works out for the engine that it finds. */
function engineSettings(variant: Variant): JsonObject {
  const { temperature, seed, maxTokens, think } = variant.settings;
  const sampling = { temperature, top_p: 1, seed: seed ?? 0, max_tokens: maxTokens };
  const { chat_template_kwargs: _thinking, ...llama } = llamaSettings(think);
  const { options } = ollamaBody(chatRequest(variant, "", [], "step"), {}, ollamaInfo({}, {}, {}));
  const ollama = Object.entries(asObject(options)).filter(([key]) => !(key in sampling) && key !== "num_predict");
  return { sampling, think, llama, ollama: Object.fromEntries(ollama) };
}

/** For the input and each variable, its heading in the lab's cases, which a file of inputs may have too. */
function headingsOf(lab: LabView, variables: readonly string[]): JsonObject {
  const asked = variables.filter((name) => askedVariables(lab.cases).includes(name));
  return {
    ...(takesInput(lab) && { input: inputPathOf(lab).at(-1)! }),
    ...Object.fromEntries(asked.map((name) => [name, pathNamed(lab.cases, name)?.at(-1) ?? name])),
  };
}

/** The files are by their path, the program first. It starts no server: the program lists their tools when it runs. */
export function exportProgram(
  source: FileSource,
  lab: LabView,
  { spec, read, problem }: VariantView,
  language: ProgramLanguage,
  own: OwnCommand,
  asked = defaultEngine(spec),
): { files: Map<string, string>; caveats: Caveat[] } {
  const { manifest, cases } = lab;
  const { variant: whole, provided, describeKeys } = read ?? fail(problem!);
  // A tool that is hidden keeps its name from a server's.
  const ownNames = [...describeKeys.keys()].filter(
    (name) => !provided.some((tool) => tool.name === name && tool.runner.kind === "mcp"),
  );
  const variant = { ...whole, tools: realTools(whole).filter(({ runner }) => runner.kind !== "mcp") };
  const variables = variablesIn(variant, cases.variables);
  const folder = serversFolder(source, spec, manifest?.notes ?? null);
  const has = {
    ...featuresOf(variant, spec, variables),
    serverPackages: folder.hasPackages,
    pythonServers: folder.hasPython,
  };
  const secrets = serverVariables(spec).flatMap(({ name, isSecret }) => (isSecret ? [name] : []));
  const { repairs, maxSteps } = variant.settings;
  const settings = {
    ...asked,
    ...engineSettings(variant),
    repairs,
    columns: headingsOf(lab, variables),
    ...(has.tools && { maxSteps }),
    ...(has.servers && { secrets, takenNames: ownNames }),
    ...(has.variables && { variables, inputNames: variables.filter((name) => !askedVariables(cases).includes(name)) }),
    ...(has.scripts &&
      language === "python" && {
        scripts: { ...launchOf(own, ["mcp", SCRIPTS_LAB, "--variant", "scripts"]), cwd: "." },
      }),
  };
  const files: Files = {
    ...(language === "python" ? pythonFiles(variant, has) : typescriptFiles(variant, has)),
    ...textFiles(variant, has),
    "settings.json": json(settings),
    "servers.json": has.servers && json(serverEntries(spec, own)),
    "wording.json": has.servers && json(serverWording(source, spec, ownNames)),
    ...folder.files,
  };
  return {
    files: new Map(Object.entries(files).filter((file): file is [string, string] => file[1] !== false)),
    caveats: [
      ...realDataCaveats(read!, spec),
      ...folder.caveats,
      ...variantCaveats(variant, cases.cases, language === "python"),
    ],
  };
}
