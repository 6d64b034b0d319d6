import type { Json, JsonObject, JsonPath } from "../json";
import type { Problem } from "../problem";

export interface SchemaError {
  keyword: string;
  /** JSON Pointer into the value. */
  instancePath: string;
  /** JSON Pointer to the broken keyword, with references followed. */
  schemaPath: string;
  params: JsonObject;
  /** Ajv's English wording. */
  message: string;
  /** The offending value, if it is not a list or an object. */
  actual?: Json;
}

export interface SchemaFault {
  problem: Problem;
  path: JsonPath;
}

export interface Validator {
  /** Why this is not a usable schema, or null. */
  check(schema: JsonObject): Promise<SchemaFault | null>;
  validate(schema: JsonObject, value: Json): Promise<SchemaError[]>;
}
