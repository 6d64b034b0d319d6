import { wordsOf } from "../languages";
import { findings } from "./findings";
import { page } from "./page";
import { problems } from "./problems";
import { results } from "./results";
import { schemaError } from "./schema-error";

export const words = wordsOf("fr", { ...page, ...results }, problems, findings, schemaError);
