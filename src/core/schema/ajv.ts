import { _, str, type KeywordDefinition, Ajv, type ErrorObject, type Options, type ValidateFunction } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import {
  asList,
  asObject,
  asText,
  fromPointer,
  isObject,
  parseJson,
  toPointer,
  type Json,
  type JsonObject,
  type JsonPath,
} from "../base/json";
import { hasNewSyntax, patternProblem, patternTester } from "../base/pattern";
import { ProblemError } from "../base/problem";
import type { SchemaError } from "../base/schema-error";
import { errorText } from "../base/text";
import { asFloats } from "./as-floats";
import type { SchemaFault } from "./validator";
import { subschemas } from "./walk";
import addFormats from "ajv-formats";

const OPTIONS: Options = {
  strict: false,
  allErrors: true,
  ownProperties: true,
  verbose: true,
  logger: false,
  validateSchema: false,
  code: { regExp: Object.assign(patternTester, { code: "patternTester" }) },
};
/** Ajv's own is either exact, so that 19.99 is no multiple of 0.01, or has a fixed precision, which small and huge numbers slip through. */
const MULTIPLE_OF: KeywordDefinition = {
  keyword: "multipleOf",
  type: "number",
  errors: false,
  validate(step: number, value: number) {
    const times = value / step;
    return Math.abs(times - Math.round(times)) <= 4 * Number.EPSILON * Math.abs(times);
  },
  error: {
    message: ({ schemaCode }) => str`must be multiple of ${schemaCode}`,
    params: ({ schemaCode }) => _`{multipleOf: ${schemaCode}}`,
  },
};

const isRegex = addFormats.get("regex") as (text: string) => boolean;

const NO_ZONE = ", but the time zone is missing (as in 09:30:00Z or 09:30:00+01:00)";
const MOST_CACHED = 200;
const MOST_ERRORS = 100;

type Compiled = { fault: SchemaFault } | { validate: ValidateFunction; paths: Map<unknown, JsonPath> };
const cache = new Map<string, Compiled>();
const metaCheckers = new Map<unknown, Ajv>();

const invalid = (detail: string, path: JsonPath): Compiled => ({
  fault: { problem: { code: "schema-invalid", detail }, path },
});

const OVERFLOW = /call stack size|too much recursion/;
const ENDLESS: SchemaFault = { problem: { code: "schema-endless" }, path: [] };

function dialectOf(schema: JsonObject): typeof Ajv | null {
  const declared = schema.$schema;
  if (typeof declared === "string") return /2020-12/.test(declared) ? Ajv2020 : /draft-07/.test(declared) ? Ajv : null;
  // Undeclared, a list under `items` can only be draft-07's tuple.
  return [...subschemas(schema)].some(([part]) => Array.isArray(part.items)) ? Ajv : Ajv2020;
}

function metaFault(Dialect: typeof Ajv, schema: JsonObject): Compiled | null {
  // Compiling a meta-schema is the slow part of a new Ajv, so one instance checks all schemas.
  // It runs too seldom to repay the optimiser.
  const checker = metaCheckers.get(Dialect) ?? new Dialect({ strict: false, logger: false, code: { optimize: false } });
  metaCheckers.set(Dialect, checker);
  const error = checker.validateSchema(schema) === true ? undefined : checker.errors?.[0];
  if (!error) return null;
  const allowed: unknown = error.params.allowedValues;
  const choices = Array.isArray(allowed) ? `: ${allowed.join(", ")}` : "";
  const { instancePath, keyword, message = "" } = error;
  const params = asObject(parseJson(JSON.stringify(error.params)));
  const detail = `${instancePath} ${message}${choices}`;
  const broken: SchemaError = { instancePath, schemaPath: "", keyword, message, params };
  return { fault: { problem: { code: "schema-invalid", detail, error: broken }, path: fromPointer(instancePath) } };
}

/** Says the same without what Ajv misreads or loops on: `$ref` beside `$id`, most `$dynamicRef`s, and the root's anchor. */
function simplifyReferences(root: JsonObject): void {
  const parts = Array.from(subschemas(root), ([part]) => part);
  const ownAnchors = [root.$anchor, root.$dynamicAnchor].map((anchor) => `#${asText(anchor)}`);
  const dynamicAnchors = parts.flatMap(({ $dynamicAnchor }) => $dynamicAnchor ?? []);
  for (const part of parts) {
    const hasOneTarget = dynamicAnchors.filter((each) => each === asText(part.$dynamicRef).split("#")[1]).length < 2;
    for (const keyword of hasOneTarget ? ["$ref", "$dynamicRef"] : ["$ref"]) {
      const target = part[keyword];
      if (typeof target !== "string") continue;
      delete part[keyword];
      const reference = { $ref: ownAnchors.includes(target) ? "#" : target };
      Object.assign(part, part.$id || part.$ref ? { allOf: [...asList(part.allOf), reference] } : reference);
    }
  }
}

function compile(source: JsonObject): Compiled {
  const Dialect = dialectOf(source);
  if (!Dialect) {
    return {
      fault: { problem: { code: "schema-dialect", dialect: JSON.stringify(source.$schema) }, path: ["$schema"] },
    };
  }
  // An asynchronous validator returns a Promise, which would pass for "valid".
  if (source.$async !== undefined) return invalid("$async is not supported", ["$async"]);
  const { $schema: _dialect, ...schema } = structuredClone(source);
  const parts = [...subschemas(schema)];
  try {
    const fault = metaFault(Dialect, schema);
    if (fault) return fault;
    simplifyReferences(schema);
    // An instance per schema: a shared one refuses a repeated `$id`.
    const ajv = addFormats(new Dialect(OPTIONS).removeKeyword("multipleOf").addKeyword(MULTIPLE_OF));
    ajv.addFormat("regex", (text) => isRegex(text) && !hasNewSyntax(text));
    return { validate: ajv.compile(schema), paths: new Map(parts) };
  } catch (error) {
    const detail = errorText(error);
    if (OVERFLOW.test(detail)) return { fault: ENDLESS };
    for (const [part, path] of subschemas(source)) {
      const { pattern } = part;
      const problem = typeof pattern === "string" && patternProblem(pattern);
      if (problem) return { fault: { problem, path: [...path, "pattern"] } };
      if (typeof part.$ref === "string" && detail.includes(part.$ref)) return invalid(detail, [...path, "$ref"]);
    }
    return invalid(detail, []);
  }
}

function compiled(schema: JsonObject): Compiled {
  const key = JSON.stringify(schema);
  let entry = cache.get(key);
  if (!entry) {
    if (cache.size >= MOST_CACHED) cache.clear();
    cache.set(key, (entry = compile(schema)));
  }
  return entry;
}

function toSchemaError(error: ErrorObject<string, JsonObject>, paths: Map<unknown, JsonPath>): SchemaError {
  // Ajv's own path restarts at each `$ref` that it did not inline; the schema object's identity does not.
  const parent = paths.get(error.parentSchema);
  const data = error.data as Json;
  const lacksZone =
    /^(date-)?time$/.test(asText(error.params.format)) && /(^|[T ])\d\d:\d\d[\d:.]*$/i.test(asText(data));
  return {
    keyword: error.keyword,
    instancePath: error.instancePath,
    schemaPath: parent
      ? toPointer([...parent, error.keyword])
      : decodeURIComponent(error.schemaPath.replace(/^[^/]*/, "")),
    params: lacksZone ? { ...error.params, lacksZone } : error.params,
    message: (error.message ?? error.keyword) + (lacksZone ? NO_ZONE : ""),
    ...(isObject(data) || Array.isArray(data) ? {} : { actual: data }),
  };
}

export const checkSchema = (written: JsonObject): SchemaFault | null =>
  asFloats(written, (schema) => {
    const entry = compiled(schema);
    return "fault" in entry ? entry.fault : null;
  });

function errorsIn({ schema, value }: { schema: JsonObject; value: Json }): SchemaError[] | SchemaFault {
  const entry = compiled(schema);
  if ("fault" in entry) return entry.fault;
  try {
    if (entry.validate(value)) return [];
  } catch (error) {
    if (OVERFLOW.test(errorText(error))) return ENDLESS;
    if (error instanceof ProblemError) return { problem: error.problem, path: [] };
    throw error;
  }
  return (entry.validate.errors ?? []).slice(0, MOST_ERRORS).map((error) => toSchemaError(error, entry.paths));
}

/** Blocks for as long as a pattern takes: each platform wraps it in a time limit. */
export const validateValue = (schema: JsonObject, value: Json) => asFloats({ schema, value }, errorsIn);
