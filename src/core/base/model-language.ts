// The language in which Établi itself writes to a model.

export const MODEL_LANGUAGES = ["en", "fr"] as const;
export type ModelLanguage = (typeof MODEL_LANGUAGES)[number];

/** Takes a table from English phrases to French ones. In a phrase, each `{}` stands for the next value. */
export const phrasebook =
  <Phrase extends string>(french: Record<Phrase, string>) =>
  (language: ModelLanguage | undefined, phrase: NoInfer<Phrase>, ...values: (string | number)[]): string =>
    (language === "fr" ? french[phrase] : phrase).replaceAll("{}", () => String(values.shift()));
