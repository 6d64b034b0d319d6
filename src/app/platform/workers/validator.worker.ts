import type { Json, JsonObject } from "../../../core/base/json";
import type { SchemaError } from "../../../core/base/schema-error";
import { checkSchema, validateValue } from "../../../core/schema/ajv";
import type { SchemaFault } from "../../../core/schema/validator";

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
