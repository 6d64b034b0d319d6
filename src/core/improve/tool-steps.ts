// Steps for a model that calls no tool, or calls one badly.
import { asList, asObject, asText, own, plain, type Json, type JsonObject } from "../base/json";
import { containsText } from "../base/text-match";
import { groupsOf } from "../cases/copies";
import { labelOf, type Case } from "../cases/task";
import { isSame, NO_RULES } from "../checks/compare";
import { offeredAs } from "../lab/describe";
import type { Variant } from "../lab/variant";
import { defineStep, shownBy, WEIGHTS, type CaseRun, type Situation } from "./step";
import { linesFor, withLines } from "./step-text";
import { unitsOf, without, type Unit } from "./units";

export const expectedCalls = ({ expect: { tool, args, calls = [] } }: Case): { tool: string; args?: JsonObject }[] =>
  tool ? [{ tool, args }, ...calls] : calls;

const callTool = defineStep<{ isAlways: boolean }>({
  weight: WEIGHTS.limit,
  diagnose: ({ failures, cases }) =>
    shownBy(
      failures.filter(
        ({ case: each, result }) =>
          expectedCalls(each).length > 0 && result.calls.length === 0 && result.outcome === "wrong",
      ),
      { isAlways: cases.every((each) => expectedCalls(each).length > 0) },
    ),
  edit: (variant, { isAlways }) => withLines(variant, [linesFor(variant)[isAlways ? "alwaysCall" : "callIfFits"]()]),
  en: {
    name: "Tell it to call a tool",
    variantName: "must-call",
    finds: () => ["The model talks when it should act.", "it calls no tool, although one is expected"],
    why: "A tool is only an offer. A small model would rather answer or ask back, unless it is told otherwise.",
  },
  fr: {
    name: "Lui dire d’appeler un outil",
    variantName: "appel-exigé",
    finds: () => ["Le modèle parle au lieu d’agir.", "il n’appelle aucun outil, alors qu’un appel est attendu"],
    why: "Un outil n’est qu’une offre. Sans consigne, un petit modèle préfère répondre ou poser une question.",
  },
});

export interface WrongArgument {
  /** As the model sees it. */
  tool: string;
  parameter: string;
  expected: Json;
  run: CaseRun;
}

const parametersOf = ({ tools }: Variant, name: string): JsonObject =>
  asObject(tools.find((tool) => tool.name === name)?.parameters.properties);

function wrongArguments(variant: Variant, run: CaseRun): WrongArgument[] {
  const { case: each, result } = run;
  const missed = result.checks.find(({ key, pass }) => key === "keyword" && !pass);
  return expectedCalls(each).flatMap(({ tool: name, args = {} }) => {
    const [tool, made] = [offeredAs(variant.tools, name), result.calls.find((call) => call.tool === name)];
    if (!tool || !made) return [];
    const [only, ...others] = asList(tool.parameters.required).map(asText);
    const wrong = Object.entries(args).filter(
      ([parameter, value]) => !isSame(value, own(made.args, parameter), each.compare ?? NO_RULES, parameter),
    );
    if (missed && only && others.length === 0) wrong.push([only, missed.expected]);
    return wrong.map(([parameter, expected]) => ({ tool: tool.name, parameter, expected, run }));
  });
}

/** The parameter with no description that is wrong most often, and the lines of the prompt that speak of it. */
function bareParameter({ variant, failures }: Situation) {
  const isBare = ({ tool, parameter }: WrongArgument) => {
    const schema = own(parametersOf(variant, tool), parameter);
    return schema !== undefined && asText(own(schema, "description")).trim() === "";
  };
  const all = failures.flatMap((run) => wrongArguments(variant, run)).filter(isBare);
  const [wrong] = groupsOf(all, ({ tool, parameter }) => `${tool} ${parameter}`).toSorted(
    (a, b) => b.length - a.length,
  );
  if (!wrong) return undefined;
  const { tool, parameter } = wrong[0]!;
  const units = unitsOf(variant).filter((unit) => unit.tool === null);
  const rules = units.filter(
    ({ text }) =>
      containsText(text, parameter.replaceAll("_", " ")) ||
      text.includes(`_${parameter}`) ||
      containsText(text, parameter),
  );
  return {
    wrong,
    runs: [...new Set(wrong.map(({ run }) => run))],
    tool,
    parameter,
    rules: rules.length < units.length ? rules : [],
  };
}

function described(variant: Variant, name: string, parameter: string, description: string): Variant {
  const properties = parametersOf(variant, name);
  const now = { ...properties, [parameter]: { ...asObject(own(properties, parameter)), description } };
  const tools = variant.tools.map((tool) =>
    tool.name === name ? { ...tool, parameters: { ...tool.parameters, properties: now } } : tool,
  );
  return { ...variant, tools };
}

type Place = { tool: string; parameter: string };

const moveRule = defineStep<Place & { rules: Unit[] }>({
  weight: WEIGHTS.limit,
  diagnose(situation) {
    const found = bareParameter(situation);
    return found?.rules.length ? { runs: found.runs, facts: found } : null;
  },
  edit: (variant, { tool, parameter, rules }) =>
    described(without(variant, rules), tool, parameter, rules.map(({ text }) => text).join(" ")),
  en: {
    name: "Move the rule into the parameter",
    variantName: "rule-moved",
    finds: ({ tool, parameter }) => [
      `The rule for \`${parameter}\` is far from where it is needed.`,
      `the call to \`${tool}\` gets it wrong`,
    ],
    why: "When it fills in a parameter, a small model heeds that parameter's description more than the prompt.",
  },
  fr: {
    name: "Mettre la règle dans le paramètre",
    variantName: "règle-déplacée",
    finds: ({ tool, parameter }) => [
      `La règle de \`${parameter}\` est loin de l’endroit où elle sert.`,
      `l’appel à \`${tool}\` s’y trompe`,
    ],
    why: "Pour remplir un paramètre, un petit modèle suit sa description plus que le prompt.",
  },
});

const CASES_SHOWN = 3;

const describeParameter = defineStep<Place & { wrong: WrongArgument[] }>({
  weight: WEIGHTS.aimed,
  diagnose(situation) {
    const found = bareParameter(situation);
    return found ? { runs: found.runs, facts: found } : null;
  },
  edit: (variant, { tool, parameter }, sentence) => described(variant, tool, parameter, sentence),
  isIn: (variant, { tool, parameter }) => Boolean(own(own(parametersOf(variant, tool), parameter), "description")),
  shows: ({ wrong }) =>
    groupsOf(wrong, ({ expected }) => plain(expected))
      .slice(0, CASES_SHOWN)
      .map(([first]) => [plain(first!.expected), [labelOf(first!.run.case)]]),
  en: {
    name: "Describe the parameter",
    variantName: "described",
    finds: ({ tool, parameter }) => [`\`${parameter}\` has no description.`, `the call to \`${tool}\` gets it wrong`],
    asks: ({ parameter }) => `What goes in “${parameter}”, and in what form?`,
    why: "The model knows a parameter only by its name and description. Unlike examples, a description travels with the tool.",
  },
  fr: {
    name: "Décrire le paramètre",
    variantName: "décrit",
    finds: ({ tool, parameter }) => [`\`${parameter}\` n’a pas de description.`, `l’appel à \`${tool}\` s’y trompe`],
    asks: ({ parameter }) => `Que met-on dans « ${parameter} », et sous quelle forme ?`,
    why: "Le modèle ne connaît un paramètre que par son nom et sa description. Celle-ci suit l’outil partout, à la différence des exemples.",
  },
});

export const TOOL_STEPS = { callTool, moveRule, describeParameter };
