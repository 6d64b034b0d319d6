import { allWords } from "../languages";
import { findings } from "./findings";
import { words as first } from "./french";
import { results } from "./results";

export const words = allWords(first, results, findings);
