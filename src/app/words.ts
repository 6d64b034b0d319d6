import { LANGUAGES, type Words } from "../messages/languages";
import { usePreferences } from "./preferences";

export const useWords = (): Words => LANGUAGES[usePreferences((state) => state.language)];

/** For code outside a component. */
export const currentWords = (): Words => LANGUAGES[usePreferences.getState().language];
