import { _, str, type KeywordDefinition, Ajv, type ErrorObject, type Options, type ValidateFunction } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import {
  asObject,
  fromPointer,
  isObject,
  parseJson,
  toPointer,
  type Json,
  type JsonObject,
  type JsonPath,
} from "../base/json";
import { lenientRegExp } from "../base/pattern";
import type { SchemaError } from "../base/schema-error";
import { errorText } from "../base/text";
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
  code: { regExp: Object.assign(lenientRegExp, { code: "lenientRegExp" }) },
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

const MOST_CACHED = 200;
const MOST_ERRORS = 100;

type Compiled = { fault: SchemaFault } | { validate: ValidateFunction; paths: Map<unknown, JsonPath> };
const cache = new Map<string, Compiled>();
const metaCheckers = new Map<unknown, Ajv>();

const invalid = (detail: string, path: JsonPath): Compiled => ({
  fault: { problem: { code: "schema-invalid", detail }, path },
});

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

function compile(source: JsonObject): Compiled {
  const Dialect = dialectOf(source);
  if (!Dialect) {
    return {
      fault: { problem: { code: "schema-dialect", dialect: JSON.stringify(source.$schema) }, path: ["$schema"] },
    };
  }
  // An asynchronous validator returns a Promise, which would pass for "valid".
  if (source.$async !== undefined) return invalid("$async is not supported", ["$async"]);
  const { $schema: _dialect, ...schema } = source;
  const parts = [...subschemas(schema)];
  try {
    // An instance per schema: a shared one refuses a repeated `$id`.
    return (
      metaFault(Dialect, schema) ?? {
        validate: addFormats(new Dialect(OPTIONS).removeKeyword("multipleOf").addKeyword(MULTIPLE_OF)).compile(schema),
        paths: new Map(parts),
      }
    );
  } catch (error) {
    const detail = errorText(error);
    for (const [part, path] of parts) {
      const keyword = ["$ref", "pattern"].find((key) => typeof part[key] === "string" && detail.includes(part[key]));
      if (keyword) return invalid(detail, [...path, keyword]);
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
  return {
    keyword: error.keyword,
    instancePath: error.instancePath,
    schemaPath: parent
      ? toPointer([...parent, error.keyword])
      : decodeURIComponent(error.schemaPath.replace(/^[^/]*/, "")),
    params: error.params,
    message: error.message ?? error.keyword,
    ...(isObject(data) || Array.isArray(data) ? {} : { actual: data }),
  };
}

export function checkSchema(schema: JsonObject): SchemaFault | null {
  const entry = compiled(schema);
  return "fault" in entry ? entry.fault : null;
}

/** Blocks for as long as a pattern takes: each platform wraps it in a time limit. */
export function validateValue(schema: JsonObject, value: Json): SchemaError[] | SchemaFault {
  const entry = compiled(schema);
  if ("fault" in entry) return entry.fault;
  if (entry.validate(value)) return [];
  return (entry.validate.errors ?? []).slice(0, MOST_ERRORS).map((error) => toSchemaError(error, entry.paths));
}
