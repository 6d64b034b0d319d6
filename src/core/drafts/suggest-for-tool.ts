// New cases from a list of tools alone. Code says which tool a case is for, so the model only has to write a request.
import type { Message } from "../base/chat";
import { asList, asObject, asText, own, plain, toPointer, type JsonObject } from "../base/json";
import type { ModelLanguage } from "../base/model-language";
import { loosely, statesAnswer, wordCount } from "../base/text-match";
import { allowedValues, typesOf } from "../cases/columns";
import { dereferencedWithOptions } from "../checks/json-paths";
import { BLANK_CASE, type CaseDraft } from "../edits/case-draft";
import type { LabView } from "../lab/read-lab";
import { caseName, type Tool } from "../lab/tools-file";
import { ifNew, writtenBy, type Suggesting } from "./suggest";

const ENGLISH = {
  prompt: "Write what a customer would type to get this done, with invented, realistic details. Reply with JSON only.",
  manners: ["a question", "an order", "a polite request"],
  needingNoTool: ["say thank you.", "learn the meaning of a rare word.", "get a short poem."],
  exampleGoal: "book table. Reserves a table.",
  asking: (goal: string, details: string, manner: string, language: ModelLanguage) =>
    `Goal: ${goal}\nDetails: ${details || "none"}\nWrite ${manner} in ${language === "fr" ? "French" : "English"}.`,
};

const FRENCH: typeof ENGLISH = {
  prompt:
    "Écris ce qu'un client taperait pour obtenir ceci, avec des détails inventés et réalistes. Réponds uniquement en JSON.",
  manners: ["une question", "un ordre", "une demande polie"],
  needingNoTool: ["dire merci.", "connaître le sens d'un mot rare.", "obtenir un court poème."],
  exampleGoal: "réserver table. Réserve une table.",
  asking: (goal, details, manner) => `But : ${goal}\nDétails : ${details || "aucun"}\nÉcris ${manner} en français.`,
};

/** Without an example, a small model repeats the description. It also takes up the example's language. */
const EXAMPLE = {
  en: "Do you have room for 4 tonight, under Okafor?",
  fr: "Avez-vous de la place pour 4 ce soir, au nom d’Okafor ?",
};

const exampleIn = (language: ModelLanguage, { asking, exampleGoal, manners }: typeof ENGLISH): Message[] => [
  { role: "user", content: asking(exampleGoal, "name, guests", manners[0]!, language) },
  {
    role: "assistant",
    content: plain({ message: EXAMPLE[language], values: { name: "Okafor", guests: 4 } }),
    calls: [],
  },
];

/** Each once, as the first variant that offers it words it. */
export function toolsOfLab({ variants }: LabView): Tool[] {
  const tools = variants.flatMap(({ read }) => read?.variant.tools ?? []);
  return tools.filter((tool) => tools.find((other) => caseName(other) === caseName(tool)) === tool);
}

/** The required parameters that a request can state, in a form that any engine can enforce. */
function plainParameters({ parameters }: Tool): JsonObject {
  const { properties, required } = dereferencedWithOptions(parameters, parameters);
  const entries = asList(required).flatMap((name) => {
    const schema = dereferencedWithOptions(parameters, own(properties, plain(name)));
    const type = typesOf(schema).find((each) => ["string", "integer", "number"].includes(plain(each)));
    return type ? [[name, allowedValues(schema).length > 0 ? { enum: allowedValues(schema) } : { type }]] : [];
  });
  return Object.fromEntries(entries);
}

const objectOf = (properties: JsonObject) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});

/** A request that names its tool, or says no more than its name or description, would test nothing. */
function givesAway({ name, description }: Tool, input: string): boolean {
  const words = name.split(/[_-]+|(?<=[a-z])(?=[A-Z])/).map(loosely);
  const rest = input.split(/[^\p{L}\p{N}]+/u).filter((word) => !words.includes(loosely(word)));
  const isNamed = words.length > 1 && input.includes(name);
  return isNamed || wordCount(rest.join(" ")) < 2 || loosely(description).includes(loosely(input));
}

/**
 * With no tool, a case that needs none. Null if the model wrote nothing usable and new. It is in the lab's language,
 * or else in `pageLanguage`. `attempt` varies the request.
 */
export async function suggestForTool(
  suggesting: Suggesting,
  tool: Tool | null,
  pageLanguage: ModelLanguage,
  attempt: number,
): Promise<CaseDraft | null> {
  const ofLab = suggesting.view.manifest?.language;
  const language = ofLab ?? pageLanguage;
  const words = ofLab === "fr" ? FRENCH : ENGLISH;
  const { prompt, manners, needingNoTool, asking } = words;
  const parameters = tool ? plainParameters(tool) : {};
  const goal = tool
    ? `${caseName(tool).replaceAll("_", " ")}. ${tool.description}`
    : needingNoTool[attempt % needingNoTool.length]!;
  const task = asking(goal, Object.keys(parameters).join(", "), manners[attempt % manners.length]!, language);
  const schema = objectOf({ message: { type: "string" }, values: objectOf(parameters) });
  const written = await writtenBy(suggesting, prompt, task, schema, attempt, exampleIn(language, words));
  const input = asText(own(written, "message")).trim();
  const hasBlank = /[[{<]\w+[\]}>]/.test(input);
  if (wordCount(input) === 0 || hasBlank || (tool && givesAway(tool, input))) return null;
  const values = asObject(own(written, "values"));
  const errors = tool ? await suggesting.validator.validate(tool.parameters, values) : [];
  // Arguments are compared exactly, so the request must spell each as it is expected.
  const args = Object.entries(values).filter(
    ([name, value]) =>
      input.includes(plain(value)) &&
      statesAnswer(input, plain(value)) &&
      errors.every(({ instancePath }) => instancePath !== toPointer([name])),
  );
  const expect = { tool: tool && caseName(tool), args: Object.fromEntries(args) };
  return ifNew(suggesting, { ...BLANK_CASE, input, expect });
}
