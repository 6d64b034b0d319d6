import { findings } from "./en/findings";
import { page } from "./en/page";
import { problems } from "./en/problems";
import { results } from "./en/results";
import { schemaError } from "./en/schema-error";
import { wordsOf } from "./languages";

export const words = wordsOf("en-GB", { ...page, ...results }, problems, findings, schemaError);
