import type { Json, JsonObject } from "../../core/json";
import { checkSchema, validateValue } from "../../core/validate/ajv";
import type { SchemaError, SchemaFault } from "../../core/validate/validator";

/** With no value, the schema itself is checked. */
export interface ValidatorJob {
  schema: JsonObject;
  value?: Json;
}
export type ValidatorAnswer = SchemaError[] | SchemaFault;

addEventListener("message", ({ data: { schema, value } }: MessageEvent<ValidatorJob>) => {
  const answer: ValidatorAnswer = value === undefined ? (checkSchema(schema) ?? []) : validateValue(schema, value);
  postMessage(answer);
});
postMessage("ready");
