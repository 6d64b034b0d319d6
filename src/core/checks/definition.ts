// What an entry of the table of checks is, and what it is given.
import type { Answers } from "../answers/kinds";
import type { Json, JsonObject } from "../base/json";
import type { ToolResult } from "../base/tool-result";
import type { Field } from "../files/field";
import type { FileSource } from "../files/files";
import type { ExpectedCall, TriedCall } from "./call-matching";
import type { Rules } from "./compare";

/** What the model did in answer to one message of the user. */
export interface Observed {
  /** The final reply, and its value if it is JSON. */
  text: string;
  json: Json | undefined;
  firstTool: string | undefined;
  firstArgs: Json | undefined;
  validCalls: TriedCall[];
  /** To a tool that exists, with arguments that it cannot take. */
  invalidCalls?: TriedCall[];
  /** For each reply, the tools that it tried to call, however badly. */
  attempted: string[][];
  /** What the calls of `afterwards` gave. */
  seen?: { tool: string; args: JsonObject; result: ToolResult }[];
  /** The schema of each tool. */
  parameters?: ReadonlyMap<string, JsonObject>;
}

/** How a case compares. */
export interface Standard {
  compare?: Rules;
  /** What was asked. */
  input?: string;
  /** The expected field that is the case's answer. */
  answerField?: string;
  /** An imported set's answers are under `states`, where stored baselines know them. */
  isAnswerStated?: true;
  /** Free text and lists in that field are compared as they are. */
  isAnswerExact?: boolean;
  answers?: Answers;
}

export type Script = { file: string; source: string };
export type CheckVerdict = {
  pass: boolean;
  reason?: string;
  logs?: string[];
  /** It passed only by a text that is inside a longer word. */
  insideWord?: string;
  /** The answer that the reply was read as giving, and null if it gives none. */
  read?: string | null;
  /** Code cannot tell. It has then not passed. */
  unsure?: true;
};

/** What a check can ask of others. Each rejects if it gets no answer. */
export interface CheckServices {
  satisfies(schema: JsonObject, value: Json | undefined): Promise<boolean>;
  script(script: Script): Promise<CheckVerdict>;
  judge(criterion: string): Promise<CheckVerdict>;
  /** The texts that the model had to go by. */
  given(): string[];
}

/** One line of a result. `part` tells apart the lines of a check that has several. */
export type Judged = CheckVerdict & { part?: string; expected: Json; actual: Json | undefined };

export interface CheckWords {
  name: (key: string) => string;
  noCall: string;
  nothing: string;
  failedCall: (call: string) => string;
  never: (tool: string) => string;
  without: (text: string) => string;
  noNewNumbers: string;
  atMostWords: (words: number) => string;
}

export type Worded<Text = string> = { en: Text; fr: Text };

/** What a reply must have. Where two checks ask for the same thing, the first in the table decides. */
export interface ReplyOutline {
  fields?: JsonObject;
  whole?: string;
  parts?: string[];
  /** Of the first call. */
  tool?: string | null;
  args?: JsonObject;
  calls?: ExpectedCall[];
}

/** With no `tool`, it is about any. */
export interface NamedCall extends Partial<ExpectedCall> {
  /** The check passes if there is no such call. */
  isForbidden?: true;
  /** A tool that a server announces during the run would do. */
  mayBeAnnounced?: true;
}

export type ComparedValue = { path: string; expected: Json; actual: Json | undefined };

/** A `rule` holds for any case like this one, and a `case-rule` for this one alone. */
type Role<Value> =
  | { role: "rule" | "case-rule"; barest?: undefined }
  /** It says what the answer is. `barest` is the least that passes it, from which the floor is worked out. */
  | { role: "answer"; barest(expected: Value): ReplyOutline };

/** The control that a form edits its value with. */
export type CheckControl =
  | "text"
  | "texts"
  | "count"
  | "flag"
  | "number"
  | "fields"
  | "tool"
  | "tools"
  | "args"
  | "calls"
  | "afterwards"
  | "script"
  | "schema";

export type CheckDefinition<Value> = {
  /** Its name in a result on screen. In English that is its key, where the key is a word. */
  frenchName: string;
  englishName?: string;
  /** Its name in a form, which its value completes. */
  label: Worded;
  /** What to write in its column. */
  hint: Worded;
  /** Its failure as a cause, in two or three words. */
  failure: Worded;
  /** By default, "expected …, got …". */
  mismatch?: Worded<(expected: string, actual: string) => string>;
  control: CheckControl;
  /** A flat row may head it with its bare key. Later checks need `check.`, as their keys may be fields of older files. */
  hasBareColumn?: true;
  /** It looks only at the first call. */
  isOfFirstCall?: true;
  /** Null is one of its values, and not the lack of one. */
  takesNull?: true;
  /** A result's `actual` is written as its expectation is, and may replace it. */
  takesActual?: true;
  /** A reply that is not JSON is then invalid. */
  readsJson?: true;
  /** It judges even a reply that is empty, cut short or has its reasoning in it. */
  takesAnyText?: true;
  /** No reply alone tells whether it passes. */
  readsWorld?: true;
  /** Its verdict has a reason, which is shown in place of the reply. */
  givesReason?: true;
  /** What the text of a flat row's cell stands for. By default JSON, if it is a list or an object. */
  fromCell?: (text: string) => Json;
  read(field: Field, source: FileSource): Value;
  /** The expectation in a few words. By default, the check's name. */
  brief?(expected: Value, words: CheckWords): string[];
  /** An expected or actual value of a result. By default, as it is. */
  show?(value: Json, words: CheckWords): string;
  /** Its value in a case that is made from a run. `usual` is its value in another case. By default, left blank. */
  fromRun?(run: Observed, usual: Json, standard: Standard): Json;
  /** What has already failed in the complete members of a reply that is still being written. */
  failedSoFar?(expected: Value, json: JsonObject, standard: Standard): Judged[];
  /** If it compares under the lab's rules: the values that they apply to, and those that a result set side by side. */
  structure?: { values(expected: Value): Json[]; pairs(line: Judged): ComparedValue[] };
  /** The tools and parameters that it names, which are checked before any run. `firstTool` is the check `tool` beside it. */
  namedCalls?(expected: Value, firstTool?: string): NamedCall[];
  /** The tools that a result's `expected` asks for. */
  expectedTools?(expected: Json): Json[];
} & Role<Value> &
  (
    | { judge(expected: Value, run: Observed, standard: Standard): Judged[]; refer?: undefined }
    | { refer(expected: Value, run: Observed, services: CheckServices): Promise<Judged>; judge?: undefined }
  );
