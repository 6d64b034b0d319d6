// Which of a few possible answers a reply gives. Choices, labels and yes or no all go by this order.

import { anyOf, CONCLUDES, EXPLANATION, firstSentence, sentencesIn } from "./prose";
import { unsure, type Reading } from "./reading";
import { ABSTAINS, isDoubted } from "./stance";

export interface Vocabulary {
  /** The answers that a part of a sentence asserts. */
  saidIn: (text: string) => string[];
  /** The answer that this text is, if it is nothing more. */
  alone: (text: string) => string | undefined;
  isKey: (answer: string) => boolean;
  /** A reply that opens with the first of these has chosen it, though it then goes through the others. */
  keepsFirst?: (answers: readonly string[]) => boolean;
}

const distinct = (answers: readonly string[]): string[] => [...new Set(answers)];
const orElse = (...lists: string[][]): string[] => distinct(lists.find((list) => list.length > 0) ?? []);

const JOINT =
  /(,? (?:or|and|ou|et)(?: maybe| perhaps| peut-être)? | ?[/&] ?|[,;:] | \((?!\w\))| - | ?— ?| (?=because|since|car|parce))/i;

/** The answers that a text opens with: one in "Yes, it is", and two in "A or B". */
function leading(text: string, { alone }: Vocabulary): string[] {
  const parts = text.slice(0, 300).split(JOINT);
  const answers: string[] = [];
  for (let at = 0; at < parts.length; at += 2) {
    const answer = alone(parts[at]!);
    // "Mars and its moons are rocky" opens with no answer.
    if (answer === undefined) return / (?:and|et) $/.test(parts[at - 1] ?? "") ? [] : distinct(answers);
    answers.push(answer);
  }
  return distinct(answers);
}

/** What follows it explains it. */
const mainClause = (sentence: string): string =>
  sentence.split(
    / \((?!\w\))| - |[;—]|, which|,? (?:because|since|as it|caused by|due to|car|parce|puisque|ce qui)\b/,
    1,
  )[0]!;

const COPULA = new RegExp(
  `(?:${anyOf("is|be|est|left with")}|'s|:) (?:(?:an?|une?|du|donc|therefore|clearly) )?`,
  "giu",
);

/** What a sentence names outright: at its start, or as in "The review is positive". */
function claimed(sentence: string, vocabulary: Vocabulary): string[] {
  const clause = mainClause(sentence.slice(0, 1000));
  const starts = Array.from(clause.matchAll(COPULA), ({ 0: whole, index }) => index + whole.length);
  const tails = starts.filter((start) => !isDoubted(clause, start)).map((start) => clause.slice(start));
  return orElse(...[sentence, ...tails].map((text) => leading(text, vocabulary)));
}

function statementOf(text: string, vocabulary: Vocabulary) {
  // A question asserts nothing.
  const claim = text.endsWith("?") && text.includes(" ") ? null : claimed(text, vocabulary);
  const said = claim ? orElse(claim, vocabulary.saidIn(mainClause(text)), vocabulary.saidIn(text)) : [];
  return { text, said, isClaim: Boolean(claim?.length) };
}

type Statement = ReturnType<typeof statementOf>;

/** Up to where a reply that has answered begins to explain itself. */
function statementsIn(sentences: readonly string[], vocabulary: Vocabulary): Statement[] {
  const statements: Statement[] = [];
  for (const sentence of sentences) {
    if (EXPLANATION.test(sentence) && statements[0]?.isClaim) break;
    statements.push(statementOf(sentence, vocabulary));
  }
  return statements.filter(({ said }) => said.length > 0);
}

const HEDGES = new RegExp(`${anyOf("or|ou|both|either|maybe|could|soit|peut-être")}|/`, "iu");

/** `declarations` are what follows each "the answer is", the last first. */
export function readOneOf(reply: string, declarations: readonly string[], vocabulary: Vocabulary): Reading {
  const { isKey, keepsFirst } = vocabulary;
  const verdict = (said: readonly string[]) => ({
    read: said.toSorted().join(", ") || null,
    pass: said.length > 0 && said.every(isKey),
  });
  for (const declared of declarations) {
    const { said } = statementOf(firstSentence(declared), vocabulary);
    if (said.length > 0 || /^(?:none|neither|aucune?|ni) /i.test(declared)) return verdict(said);
  }
  const sentences = sentencesIn(reply);
  const statements = statementsIn(sentences, vocabulary);
  const [first, last] = [statements[0], statements.at(-1)];
  if (!first || !last) return verdict([]);

  const concludes = CONCLUDES.test(last.text) || (last.text === sentences.at(-1) && sentences.at(-2)?.endsWith(":"));
  const opening = first.text === sentences[0] ? leading(first.text, vocabulary) : [];
  const leads = distinct(
    statements.flatMap(({ text }) => leading(text.replace(CONCLUDES, "").replace(/^\W+ /, "").trim(), vocabulary)),
  );
  if (opening.length > 0 && (leads.length <= opening.length || (!concludes && keepsFirst?.(leads))))
    return verdict(opening);
  if (concludes && (last.isClaim || !first.isClaim)) return verdict(last.said);

  const claims = statements.filter(({ isClaim }) => isClaim);
  const all = distinct((claims.length > 0 ? claims : statements).flatMap(({ said }) => said));
  // "Mixed. It has positive parts." has answered something else, and "I need more about this refund" has not answered.
  const isElsewhere = first.text !== sentences[0] && /^\S+(?: \S+)?(?<![:!?])$/.test(sentences[0]!);
  const isPassing = claims.length === 0 && (isElsewhere || ABSTAINS.test(reply));
  const isHedge = claims.length === sentences.length || (statements.length === 1 && HEDGES.test(first.text));
  const isOpen = all.length === 1 ? isPassing : !isHedge;
  return isOpen && all.some(isKey) ? unsure(all.join(", ")) : verdict(all);
}
