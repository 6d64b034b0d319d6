import { firstWords } from "../languages";
import { page } from "./page";
import { problems } from "./problems";
import { schemaError } from "./schema-error";

export const words = firstWords("en-GB", page, problems, schemaError);
