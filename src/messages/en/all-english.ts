import { allWords } from "../languages";
import { words as first } from "./english";
import { findings } from "./findings";
import { results } from "./results";

export const words = allWords(first, results, findings);
