// Steps for replies that are well formed, and wrong.
import { labelKey } from "../answers/label";
import { asText, canonical, plain } from "../base/json";
import { shorten } from "../base/text";
import { containsText } from "../base/text-match";
import { allowedValues } from "../cases/columns";
import { groupsOf } from "../cases/copies";
import { labelOf } from "../cases/task";
import { definitionOf, partsOf } from "../checks/expect";
import { schemasByPath } from "../checks/json-paths";
import { offeredAs } from "../lab/describe";
import type { Variant } from "../lab/variant";
import { seenCases } from "../run/conversation";
import type { Result } from "../score/score";
import { summarise } from "../score/summary";
import { canBeExamples } from "./examples";
import { defineStep, WEIGHTS, withFinding, type CaseRun, type Situation } from "./step";
import { withLines } from "./step-text";
import { expectedCalls } from "./tool-steps";
import { appended, unitsOf } from "./units";

/** With fewer, a third of them could tell nothing. */
const FEWEST_FOR_EXAMPLES = 6;
const CASES_SEARCHED = 500;

const examples = defineStep<{ areCalls: boolean }>({
  weight: WEIGHTS.broad,
  diagnose({ variant, cases, failures }) {
    const cutShort = new Set(withFinding(failures, ["truncated", "context-overflow", "step-limit"]));
    const runs = failures.filter((run) => !cutShort.has(run));
    if (runs.length === 0 || seenCases(variant, cases).size > 0) return null;
    const facts = { areCalls: runs.some((run) => expectedCalls(run.case).length > 0) };
    return canBeExamples(variant, cases.slice(0, CASES_SEARCHED)).length >= FEWEST_FOR_EXAMPLES
      ? { runs, facts }
      : null;
  },
  en: {
    name: "Show it your own cases as examples",
    variantName: "examples",
    finds: ({ areCalls }) =>
      areCalls
        ? ["The model has not been shown the calls that you expect.", "its call is not the right one"]
        : ["The model has not been shown the answers that you expect.", "its reply does not pass"],
    why: "Examples teach a small model more than rules do, and the engine reads them only once. A case that it was shown no longer counts, so a third are held out for the score.",
  },
  fr: {
    name: "Lui montrer vos cas en exemples",
    variantName: "exemples",
    finds: ({ areCalls }) =>
      areCalls
        ? ["Le modèle n’a pas vu les appels que vous attendez.", "son appel n’est pas le bon"]
        : ["Le modèle n’a pas vu les réponses que vous attendez.", "sa réponse ne passe pas"],
    why: "Les exemples instruisent un petit modèle mieux que les règles, et le moteur ne les lit qu’une fois. Un cas montré ne compte plus : un tiers est donc réservé au score.",
  },
});

interface Choice {
  expected: string;
  given: string | null;
  isTool: boolean;
  run: CaseRun;
}

/** The labels or the tool that a run had to choose. Tools have the names that the model sees. */
function choicesMade({ tools }: Variant, enums: ReadonlySet<string>, run: CaseRun): Choice[] {
  const { case: each, result } = run;
  const shown = (name: unknown) => offeredAs(tools, name)?.name;
  const [wanted, made] = [
    expectedCalls(each).map(({ tool }) => shown(tool)),
    result.calls.map(({ tool }) => shown(tool)),
  ];
  const ofTool = wanted[0]
    ? [
        {
          expected: wanted[0],
          given: (each.expect.calls && made.includes(wanted[0]) ? wanted[0] : made[0]) ?? null,
          isTool: true,
          run,
        },
      ]
    : [];
  const ofLabels = result.checks.flatMap(({ key, expected, actual, read, pass, unsure }) => {
    const isLabel =
      read === undefined ? enums.has(partsOf(key).part ?? "") || key === "equals" : each.answers?.kind === "label";
    const given = pass ? asText(expected) : asText(read === undefined ? actual : read);
    return isLabel && typeof expected === "string" && !unsure
      ? { expected, given: given || null, isTool: false, run }
      : [];
  });
  return result.outcome === "invalid" ? [] : [...ofTool, ...ofLabels];
}

const [FEWEST_CONFUSED, CASES_SHOWN] = [2, 2];

const tellApart = defineStep<{ pair: string[]; labels: string[]; isTool: boolean; cases: [string, string[]][] }>({
  weight: WEIGHTS.aimed,
  diagnose({ variant, runs, failures }) {
    const schemas = [...schemasByPath(variant.schema ? [variant.schema] : [])];
    const enums = new Set(schemas.flatMap(([path, part]) => (allowedValues(part).length > 0 ? path : [])));
    const failed = new Set(failures);
    const all = [...failures, ...runs.filter((run) => !failed.has(run))].flatMap((run) =>
      choicesMade(variant, enums, run),
    );
    const byLabel = new Map(groupsOf(all, ({ expected }) => expected).map((own) => [labelKey(own[0]!.expected), own]));
    const spelt = new Map(
      [...new Set(all.map(({ given }) => given))].map((given) => [
        given,
        given && byLabel.get(labelKey(given))?.[0]!.expected,
      ]),
    );
    const pairOf = ({ expected, given }: Choice) => [expected, spelt.get(given) ?? expected].toSorted();
    const mistaken = all.filter((choice) => failed.has(choice.run) && new Set(pairOf(choice)).size === 2);
    const [worst = []] = groupsOf(mistaken, (choice) => pairOf(choice).join("\n")).toSorted(
      (a, b) => b.length - a.length,
    );
    if (worst.length < FEWEST_CONFUSED) return null;
    const pair = pairOf(worst[0]!);
    const casesOf = (label: string) =>
      [...new Set([...worst.filter(({ expected }) => expected === label), ...byLabel.get(labelKey(label))!])]
        .slice(0, CASES_SHOWN)
        .map(({ run }) => labelOf(run.case));
    const facts = {
      pair,
      labels: [...byLabel.values()].map(([first]) => first!.expected),
      isTool: worst[0]!.isTool,
      cases: pair.map((label): [string, string[]] => [label, casesOf(label)]),
    };
    // Between the only two labels, every mistake is this one, which singles nothing out.
    return { runs: worst.map(({ run }) => run), facts, reach: byLabel.size > 2 ? worst.length : worst.length / 2 };
  },
  edit: (variant, { pair, isTool }, sentence) =>
    isTool ? pair.reduce((next, tool) => appended(next, tool, sentence), variant) : withLines(variant, [sentence]),
  isIn: (variant, { pair, labels }) =>
    unitsOf(variant).some(({ text }) => {
      const named = labels.filter((label) => containsText(text, label));
      return named.length === 2 && pair.every((label) => named.includes(label)) && !text.includes(pair.join(", "));
    }),
  shows: ({ cases }) => cases,
  en: {
    name: "Tell two answers apart",
    variantName: "told-apart",
    finds: ({ pair: [one, other] }) => [
      `The model confuses \`${one}\` and \`${other}\`.`,
      "it takes one for the other",
    ],
    asks: ({ pair: [one, other] }) => `In one sentence that names both: when is it “${one}”, and when “${other}”?`,
    why: "Only you know where the line runs. Your sentence goes where the model decides: in the prompt for labels, in their descriptions for tools.",
  },
  fr: {
    name: "Distinguer deux réponses",
    variantName: "distinction",
    finds: ({ pair: [one, other] }) => [`Le modèle confond \`${one}\` et \`${other}\`.`, "il prend l’un pour l’autre"],
    asks: ({ pair: [one, other] }) =>
      `En une phrase qui nomme les deux : quand faut-il « ${one} », et quand « ${other} » ?`,
    why: "Vous seul savez où passe la frontière. Votre phrase va là où le modèle décide : dans le prompt pour des étiquettes, dans leur description pour des outils.",
  },
});

const writeRule = defineStep<{ fault: string; replies: string[] }>({
  weight: WEIGHTS.limit,
  diagnose({ fault }) {
    if (!fault) return null;
    const replies = fault.runs.slice(0, CASES_SHOWN).map(({ result }) => result.reply);
    return { runs: fault.runs, total: fault.total, facts: { fault: fault.name, replies } };
  },
  edit: (variant, _facts, sentence) => withLines(variant, [sentence]),
  shows: ({ fault, replies }) => [[fault, replies]],
  en: {
    name: "Write the rule against a fault",
    variantName: "rule",
    finds: ({ fault }) => [`The fault that you name most is “${fault}”.`, "the reply has it"],
    asks: () => "What should the model do instead?",
    why: "The model has never heard of what you mind. A rule works best when it says what to do, and not only what to avoid.",
  },
  fr: {
    name: "Écrire la règle contre un défaut",
    variantName: "règle",
    finds: ({ fault }) => [`Le défaut que vous nommez le plus est « ${fault} ».`, "la réponse le présente"],
    asks: () => "Que doit faire le modèle à la place ?",
    why: "Le modèle ignore ce qui vous gêne. Une règle marche mieux si elle dit quoi faire, et pas seulement quoi éviter.",
  },
});

/** Weak variants of one model often share a mistake, which then says nothing of the key. */
const TRUSTED_SCORE = 0.7;

/** What a valid reply gave in place of the key. Undefined unless that is all that it did wrong. */
function otherAnswer({ outcome, unsure, mark, checks }: Result): string[] | undefined {
  const failed = checks.filter(({ pass }) => !pass);
  const given = failed.flatMap(({ key, read, actual }) => {
    const value = read === undefined ? actual : read;
    return definitionOf(key)?.role === "answer" && value !== null ? plain(value) : [];
  });
  return outcome === "wrong" && !unsure && !mark && given.length > 0 && given.length === failed.length
    ? given
    : undefined;
}

const checkKey = defineStep<{ input: string; given: string }>({
  weight: WEIGHTS.aimed,
  diagnose({ failures, runs, rivals = [] }) {
    if (failures.length > (1 - TRUSTED_SCORE) * runs.length) return null;
    const trusted = rivals.filter((results) => (summarise(results).score ?? 0) >= TRUSTED_SCORE);
    const byCase = trusted.map((results) => new Map(results.map((result) => [result.case, result])));
    const doubted = failures.filter(({ result }) => {
      const others = byCase.flatMap((results) => results.get(result.case) ?? []);
      const own = otherAnswer(result);
      const agreeing =
        1 + others.filter((other) => canonical(otherAnswer(other) ?? null) === canonical(own ?? [])).length;
      return agreeing > 1 && 2 * agreeing > others.length + 1;
    });
    const [first] = doubted;
    if (!first) return null;
    const [input, given] = [labelOf(first.case), otherAnswer(first.result)!.join(", ")].map((text) =>
      shorten(text, 80),
    );
    return { runs: doubted, facts: { input: input!, given: given! } };
  },
  en: {
    name: "Check the expected answer",
    finds: ({ input, given }) => [
      "An expected answer may be wrong.",
      `most of the good variants agree on another one, such as “${given}” for “${input}”`,
    ],
    why: "They may all be mistaken. But if the case is, no prompt can pass it, and as an example it would teach the mistake.",
  },
  fr: {
    name: "Vérifier la réponse attendue",
    finds: ({ input, given }) => [
      "Une réponse attendue est peut-être fausse.",
      `la plupart des bonnes variantes s’accordent sur une autre, comme « ${given} » pour « ${input} »`,
    ],
    why: "Elles se trompent peut-être toutes. Mais si c’est le cas qui a tort, aucun prompt ne le réussira, et il ferait un mauvais exemple.",
  },
});

/** How many replies wait for a mark, if they are most of those that have not passed. */
function toMark({ failures, unchecked }: Situation): number {
  const open = unchecked + failures.filter(({ result }) => result.unsure).length;
  return 2 * open > unchecked + failures.length ? open : 0;
}

const mark = defineStep<number>({
  weight: WEIGHTS.last,
  diagnose: (situation) => (toMark(situation) > 0 ? { runs: [], facts: toMark(situation) } : null),
  en: {
    name: "Mark the replies",
    finds: (count) => [
      count === 1 ? "One reply is not marked yet." : `${count} replies are not marked yet.`,
      "Say what is right and wrong before you judge the prompt or the model.",
    ],
    why: "No check can judge such a reply, so the score says little until you do.",
  },
  fr: {
    name: "Noter les réponses",
    finds: (count) => [
      count === 1 ? "Une réponse n’est pas encore notée." : `${count} réponses ne sont pas encore notées.`,
      "Dites ce qui est juste ou faux avant de juger le prompt ou le modèle.",
    ],
    why: "Aucune vérification ne sait juger une telle réponse : sans votre avis, le score dit peu de chose.",
  },
});

const moveOn = defineStep<"few" | "flawless" | "stuck">({
  weight: WEIGHTS.last,
  diagnose(situation) {
    const { failures, cases } = situation;
    if (cases.length < FEWEST_FOR_EXAMPLES) return { runs: [], facts: "few" };
    return toMark(situation) > 0 ? null : { runs: [], facts: failures.length === 0 ? "flawless" : "stuck" };
  },
  en: {
    name: "Move on",
    finds: (state) =>
      state === "few"
        ? ["So few cases show little.", "Add some: aim for 20 or more."]
        : [
            state === "flawless" ? "Every case that was scored passes." : "The rest may be beyond this model.",
            "Compare a larger model, add cases, or take the code.",
          ],
    why: "A larger model shows how much of the rest is this one's limit. New cases show whether the score holds.",
  },
  fr: {
    name: "Passer à la suite",
    finds: (state) =>
      state === "few"
        ? ["Si peu de cas ne montrent pas grand-chose.", "Ajoutez-en, jusqu’à 20 au moins."]
        : [
            state === "flawless" ? "Tous les cas notés réussissent." : "Le reste dépasse peut-être ce modèle.",
            "Comparez un modèle plus grand, ajoutez des cas, ou emportez le code.",
          ],
    why: "Un modèle plus grand montre ce qui tient aux limites de celui-ci. De nouveaux cas montrent si le score tient.",
  },
});

export const CONTENT_STEPS = { checkKey, writeRule, examples, tellApart, mark, moveOn };
