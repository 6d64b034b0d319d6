// What differs between two variants, as texts that can be compared line by line.
import { wireMessage } from "../base/chat";
import { jsonText } from "../base/json";
import { DEFAULT_SETTINGS } from "../lab/manifest";
import type { Variant } from "../lab/variant";

const DEFAULTS = new Map(Object.entries(DEFAULT_SETTINGS));

/** What the model is told of each, and nothing of how it runs, which may name a key or a folder. */
const toolLines = ({ tools }: Variant): string[] =>
  tools.map(({ name, description, parameters }) => `${name}\n${description}\n${jsonText(parameters, 2)}`);

const PARTS = {
  prompt: ({ prompt }) => prompt,
  message: ({ message = "" }) => message,
  instructions: ({ instructions, serverInstructions = "" }) => `${instructions}\n${serverInstructions}`,
  examples: ({ examples }) => examples.map((message) => jsonText(wireMessage(message))).join("\n"),
  schema: ({ schema, grammar }) => `${schema ? jsonText(schema, 2) : ""}\n${grammar ?? ""}`,
  tools: (variant) => toolLines(variant).join("\n\n"),
  settings: ({ settings }) =>
    Object.entries(settings)
      .flatMap(([key, value]) => (value === DEFAULTS.get(key) ? [] : `${key}: ${value}`))
      .join("\n"),
} satisfies Record<string, (variant: Variant) => string>;

export interface PartChange {
  part: keyof typeof PARTS;
  before: string;
  after: string;
}

const asLines = (text: string): string => text.trim() && `${text.trim()}\n`;

export const changedParts = (base: Variant, other: Variant): PartChange[] =>
  (Object.keys(PARTS) as PartChange["part"][])
    .map((part) => ({ part, before: asLines(PARTS[part](base)), after: asLines(PARTS[part](other)) }))
    .filter(({ before, after }) => before !== after);
