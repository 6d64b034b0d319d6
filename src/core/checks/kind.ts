// What an entry of the table of checks is, and what it is given.
import type { Json, JsonObject } from "../base/json";
import type { Field } from "../files/field";
import type { FileSource } from "../files/files";
import type { MadeCall } from "./call-matching";
import type { Rules } from "./compare";

/** What the model did in answer to one message of the user. */
export interface Observed {
  /** The final reply, and its value if it is JSON. */
  text: string;
  json: Json | undefined;
  firstTool: string | undefined;
  firstArgs: Json | undefined;
  validCalls: MadeCall[];
  /** For each reply, the tools that it tried to call, however badly. */
  attempted: string[][];
}

/** How a case compares. */
export interface Standard {
  compare?: Rules;
  /** The expected field that a reply in plain text may state. */
  answerField?: string;
}

export type Script = { file: string; source: string };
export type Verdict = {
  pass: boolean;
  reason?: string;
  logs?: string[];
  /** It passed only by a text that is inside a longer word. */
  insideWord?: string;
};

/** What a check can ask of others. Each rejects if it gets no answer. */
export interface Referees {
  satisfies(schema: JsonObject, value: Json | undefined): Promise<boolean>;
  script(script: Script): Promise<Verdict>;
  judge(criterion: string): Promise<Verdict>;
}

/** One line of a result. `part` tells apart the lines of a check that has several. */
export type Judged = Verdict & { part?: string; expected: Json; actual: Json | undefined };

export interface CheckWords {
  name: (key: string) => string;
  noCall: string;
  nothing: string;
  never: (tool: string) => string;
  without: (text: string) => string;
  atMostWords: (words: number) => string;
}

export type Worded = { en: string; fr: string };

/** The control that a form edits its value with. */
export type CheckControl =
  | "text"
  | "texts"
  | "count"
  | "number"
  | "fields"
  | "tool"
  | "tools"
  | "args"
  | "calls"
  | "script"
  | "schema";

export type CheckKind<Value> = {
  /** Its name in a result. In English that is its key. */
  frenchName: string;
  /** Its name in a form, which its value completes. */
  label: Worded;
  /** What to write in its column. */
  hint: Worded;
  control: CheckControl;
  /** A flat row may head it with its bare key. Later checks need `check.`, as their keys may be fields of older files. */
  hasBareColumn?: true;
  /** It looks only at the first call. */
  isOfFirstCall?: true;
  /** Null is one of its values, and not the lack of one. */
  takesNull?: true;
  /** What the text of a flat row's cell stands for. By default JSON, if it is a list or an object. */
  fromCell?: (text: string) => Json;
  read(field: Field, source: FileSource): Value;
  /** The expectation in a few words. By default, the check's name. */
  brief?(expected: Value, words: CheckWords): string[];
  /** An expected or actual value of a result. By default, as it is. */
  show?(value: Json, words: CheckWords): string;
} & (
  | { judge(expected: Value, run: Observed, standard: Standard): Judged[]; refer?: undefined }
  | { refer(expected: Value, run: Observed, referees: Referees): Promise<Judged>; judge?: undefined }
);
