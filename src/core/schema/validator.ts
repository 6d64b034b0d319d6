import type { Json, JsonObject, JsonPath } from "../base/json";
import type { Problem } from "../base/problem";
import type { SchemaError } from "../base/schema-error";

export interface SchemaFault {
  problem: Problem;
  path: JsonPath;
}

export interface Validator {
  /** Why this is not a usable schema, or null. */
  check(schema: JsonObject): Promise<SchemaFault | null>;
  validate(schema: JsonObject, value: Json): Promise<SchemaError[]>;
}
