import type { Json, JsonObject } from "./json";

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
