import { ANSWER_KINDS, NO_ANSWERS, type Answers } from "../answers/kinds";
import { asList, asText, plain } from "../base/json";
import { LIMITS } from "../base/limits";
import { MODEL_LANGUAGES, type ModelLanguage } from "../base/model-language";
import type { Place, Problem } from "../base/problem";
import { isVariableName, RESERVED_NAMES } from "../cases/variables";
import { NO_RULES, readRules, type Rules } from "../checks/compare";
import { literals } from "../checks/text-checks";
import { cutAtHash, parseYamlFile } from "../files/document";
import { checkUnique, Field } from "../files/field";
import { readGoal, type Goal } from "./goal";
import { readServer, type ServerConfig } from "./server-config";

export const LAB_VERSION = 1;

export const FILE_KEYS = [
  "prompt",
  "message",
  "examples",
  "schema",
  "grammar",
  "tools",
  "describe",
  "instructions",
] as const;
export type FileKey = (typeof FILE_KEYS)[number];

export interface Settings {
  schemaInPrompt: boolean;
  constrain: boolean;
  decide: boolean;
  repairs: number;
  maxSteps: number;
  engine: string | null;
  model: string | null;
  temperature: number;
  seed: number | null;
  maxTokens: number;
  think: boolean;
  contextSize: number | null;
  serverInstructions: boolean;
}

export const DEFAULT_SETTINGS: Settings = {
  schemaInPrompt: false,
  constrain: false,
  decide: false,
  repairs: 0,
  maxSteps: 5,
  engine: null,
  model: null,
  temperature: 0,
  seed: null,
  maxTokens: 1024,
  think: false,
  contextSize: null,
  serverInstructions: false,
};

const VARIANT_KEYS = [...FILE_KEYS, ...Object.keys(DEFAULT_SETTINGS), "servers", "skills"];
const LAB_KEYS = [
  "version",
  "title",
  "language",
  "guide",
  "cases",
  "lockCases",
  "input",
  "variables",
  "checks",
  "compare",
  "answers",
  "judge",
  "goal",
  "marks",
  "recording",
  "log",
  "notes",
  "mcpServers",
  "defaults",
  "variants",
];

/** A variant as the manifest has it, defaults applied. Its files are not read yet. */
export interface VariantSpec {
  name: string;
  files: Partial<Record<FileKey, string>>;
  settings: Settings;
  servers: { name: string; config: ServerConfig }[];
  skills: string | null;
  /** The lab's. */
  language?: ModelLanguage;
  placeOf(key: string): Place;
}

/** The connection and the model that something is to run on. Null is the current one. */
export type Wanted = Pick<Settings, "engine" | "model">;

export interface Manifest {
  title: string;
  /** Of what Établi itself sends to a model. Missing if the lab does not say. */
  language?: ModelLanguage;
  guide: string | null;
  /** `x-example`: the shipped lab that this is, or was copied from, and whose recording may answer for it. */
  example: string | null;
  cases: string | null;
  /** The page refuses edits of the cases. */
  lockCases: boolean;
  input: string | null;
  variables: string[];
  /** Not read yet, since a check may name a file. */
  checks: Field;
  compare: Rules;
  answers: Answers;
  judge: Wanted;
  goal: Goal | null;
  marks: string | null;
  /** The file that answers in the page when no engine does. */
  recording: string | null;
  /** Calls that a program made for these cases. Their replies are there to be read. */
  log: string | null;
  notes: string | null;
  servers: Record<string, ServerConfig>;
  variants: VariantSpec[];
  warnings: Problem[];
  placeOf(key: string, member?: string): Place;
}

function connectionName(field: Field): string {
  const engine = field.name();
  return /:\/\/|:[0-9]+\b/.test(engine) ? field.fail({ code: "engine-is-address", engine }) : engine;
}

function readSettings(at: (key: string) => Field): Settings {
  const read = <K extends keyof Settings>(key: K, as: (field: Field) => Settings[K]): Settings[K] =>
    at(key).optional(as) ?? DEFAULT_SETTINGS[key];
  return {
    schemaInPrompt: read("schemaInPrompt", (field) => field.boolean()),
    constrain: read("constrain", (field) => field.boolean()),
    decide: read("decide", (field) => field.boolean()),
    repairs: read("repairs", (field) => field.number("count")),
    maxSteps: read("maxSteps", (field) => field.number("positive")),
    engine: read("engine", connectionName),
    model: read("model", (field) => field.name()),
    temperature: read("temperature", (field) => field.number("number")),
    seed: read("seed", (field) => field.number("count")),
    maxTokens: read("maxTokens", (field) => field.number("positive")),
    think: read("think", (field) => field.boolean()),
    contextSize: read("contextSize", (field) => field.number("positive")),
    serverInstructions: read("serverInstructions", (field) => field.boolean()),
  };
}

function readVariant(variant: Field, defaults: Field, servers: Manifest["servers"]): VariantSpec {
  const known = Object.keys(servers);
  const serverName = (field: Field) =>
    known.includes(field.name()) ? field.name() : field.fail({ code: "unknown-server", name: field.name(), known });
  variant.only(["name", ...VARIANT_KEYS]);
  const at = (key: string): Field =>
    (variant.at(key).value === undefined && defaults.at(key).isSet ? defaults : variant).at(key);
  return {
    name: variant.at("name").name(),
    files: Object.fromEntries(FILE_KEYS.filter((key) => at(key).isSet).map((key) => [key, at(key).filePath()])),
    settings: readSettings(at),
    servers: [...new Set(at("servers").optional((list) => list.items().map(serverName)))].map((name) => ({
      name,
      config: servers[name]!,
    })),
    skills: at("skills").optional((field) => field.filePath()),
    placeOf: (key) => at(key).place,
  };
}

function readVariables(list: Field): string[] {
  const names = typeof list.value === "string" ? [list] : list.items();
  checkUnique(names);
  return names.map((name) =>
    isVariableName(name.text()) && !RESERVED_NAMES.includes(name.text())
      ? name.text()
      : name.fail({ code: "bad-variable", name: name.text() }),
  );
}

function readAnswers(answers: Field): Answers {
  answers.only(["kind", "labels"]);
  return {
    kind: answers.at("kind").optional((kind) => kind.oneOf([...ANSWER_KINDS])),
    labels: answers.at("labels").optional(literals) ?? [],
  };
}

/** As a browser may write it: `fr-CA` is French. */
function readLanguage(field: Field): ModelLanguage {
  const [code] = asText(field.value).trim().toLowerCase().split(/[-_]/);
  return MODEL_LANGUAGES.find((each) => each === code) ?? field.oneOf(MODEL_LANGUAGES);
}

function readJudge(judge: Field): Wanted {
  if (judge.isSet) judge.only(["engine", "model"]);
  return {
    engine: judge.at("engine").optional(connectionName),
    model: judge.at("model").optional((field) => field.name()),
  };
}

/** Lists what a lab that was made of a promptfoo configuration does not have of it. */
export const FROM_PROMPTFOO = "x-left-out-of-promptfoo";

const fromPromptfoo = (list: Field): Problem => ({ code: "from-promptfoo", leftOut: asList(list.value).map(plain) });

export function parseManifest(file: string, text: string): Manifest {
  const root = new Field(parseYamlFile(file, text));
  root.object();
  // Before the keys are checked: a newer format is expected to have unknown ones.
  const version = root.at("version").number("positive");
  if (version > LAB_VERSION) root.at("version").fail({ code: "newer-version", version });
  root.only(LAB_KEYS);
  const names = Object.keys(root.at("mcpServers").optional((field) => field.object()) ?? {});
  const servers = Object.fromEntries(names.map((name) => [name, readServer(root.at("mcpServers").at(name))]));

  const defaults = root.at("defaults");
  if (defaults.isSet) defaults.only(VARIANT_KEYS);
  const entries = root.at("variants").items();
  if (entries.length === 0) root.at("variants").fail({ code: "no-variants" });
  entries[LIMITS.variants]?.fail({ code: "too-many-variants", limit: LIMITS.variants });
  const language = root.at("language").optional(readLanguage) ?? undefined;
  const variants = entries.map((entry) => ({ ...readVariant(entry, defaults, servers), language }));
  checkUnique(entries.map((entry) => entry.at("name")));

  const path = (key: string) => root.at(key).optional((field) => field.filePath());
  return {
    title: root.at("title").optional((field) => field.name()) ?? file.replace(/(\.lab)?\.ya?ml$/, ""),
    language,
    guide: path("guide"),
    example: asText(root.at("x-example").value) || null,
    cases: path("cases"),
    lockCases: root.at("lockCases").optional((field) => field.boolean()) ?? false,
    input: root.at("input").optional((field) => field.name()),
    variables: root.at("variables").optional(readVariables) ?? [],
    checks: root.at("checks"),
    compare: root.at("compare").optional(readRules) ?? NO_RULES,
    answers: root.at("answers").optional(readAnswers) ?? NO_ANSWERS,
    judge: readJudge(root.at("judge")),
    goal: root.at("goal").optional((goal) =>
      readGoal(
        goal,
        variants.map(({ name }) => name),
      ),
    ),
    marks: path("marks"),
    recording: path("recording"),
    log: path("log"),
    notes: path("notes"),
    servers,
    variants,
    warnings: [
      ...cutAtHash(file, text, true),
      ...(root.at(FROM_PROMPTFOO).isSet ? [fromPromptfoo(root.at(FROM_PROMPTFOO))] : []),
    ],
    placeOf: (key, member) => (member === undefined ? root.at(key) : root.at(key).at(member)).place,
  };
}

/** `guide.fr.md` is the translation of `guide.md`. */
export const guideIn = (path: string, language: string): string => path.replace(/(\.[^./]+)?$/, `.${language}$1`);
