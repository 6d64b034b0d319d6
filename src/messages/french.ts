import { findings } from "./fr/findings";
import { page } from "./fr/page";
import { problems } from "./fr/problems";
import { results } from "./fr/results";
import { schemaError } from "./fr/schema-error";
import { wordsOf } from "./languages";

export const words = wordsOf("fr", { ...page, ...results }, problems, findings, schemaError);
