import { createContext, useContext } from "react";
import type { Words } from "../messages/languages";

export const WordsContext = createContext<Words | null>(null);

export const useWords = (): Words => useContext(WordsContext)!;
