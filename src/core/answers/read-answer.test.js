import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { SEEDED } from "../../../tests/support/core.js";
import { ANSWER_KINDS } from "./kinds";
import { readAnswer } from "./read-answer";

const reading = (kind, key, reply, question = "", labels = []) =>
  readAnswer(kind, reply, [key].flat(), { question, labels, tolerance: 0 });

const verdictOf = ({ pass, unsure }) => (pass ? "pass" : unsure ? "unsure" : "wrong");

/** Each row is a key, a reply, its verdict, and the question if that matters. */
const table = (kind, rows, labels) =>
  test.each(rows)("%j, %j: %s", (key, reply, verdict, question) =>
    expect(verdictOf(reading(kind, key, reply, question, labels))).toBe(verdict),
  );

describe("a number", () => {
  test("is the last one, and says so", () =>
    expect(reading("number", "7", "7 crates of 6 hold 42.", "42 bottles, in crates of 6?")).toEqual({
      read: "42",
      pass: false,
    }));

  describe("is never a piece of another", () =>
    table(
      "number",
      [
        "5/8",
        "-€8",
        "€-8",
        "−8",
        "2^8",
        "2⁸",
        "2**8",
        "8^2",
        "8²",
        "8.5",
        "0.8",
        "18",
        "8,500",
        "8e3",
        "√8",
        "8π",
        "8:30",
        "7-8",
        "8½",
        "8 1/2",
        "1/8/2020",
        "B8",
        "$\\frac{5}{8}$",
        "2^{8}",
        "\\sqrt{8}",
        "8 × 10^3",
        "-$8.00",
      ].map((reply) => ["8", reply, "wrong"]),
    ));

  describe("is the one that is declared", () =>
    table("number", [
      ["18", "The answer is 18. She had 16 eggs, and ate 3.", "pass"],
      ["3", "The answer is 18. She had 16 eggs, and ate 3.", "wrong"],
      ["18", "Answer: 12. No, wait. The final answer is 18, for 9 eggs.", "pass"],
      ["18", "So $\\boxed{18}$ for the 9 eggs.", "pass"],
      ["18", "**Final Answer:**\n\n\\[ \\boxed{\\text{\\$18}} \\]\nThat is 2 each.", "pass"],
      ["18", "#### 1. Count\n9 × 2 = 18\n#### 18", "pass"],
      ["18", "<answer>18</answer> (from 9 eggs)", "pass"],
      ["18", "La réponse finale est donc de 18 œufs, à 2 € pièce.", "pass"],
      ["7", "The answer is 3 + 4 = 7.", "pass"],
      ["3", "The answer is 3 + 4 = 7.", "wrong"],
      ["14", "Answer: 3 + 4 = 7. Twice that is 7 × 2 = 14.", "pass"],
      ["5", "Answer: Tom has 3 apples. He buys 2. So he has 5.", "pass"],
      ["6", "If the answer is 7, there are too many. It is 6.", "pass"],
      ["18", "18. She sells 9 eggs at $2.", "pass"],
      ["6", "Answer:\n1. Take 2 and 3.\n2. Their product is 6.", "pass"],
      ["84", "She makes 12 × (3 + 4), which is 84.", "pass"],
      ["7", "The answer is not 7.", "wrong"],
      ["7", "It is 7, not 8.", "pass"],
      ["18", "18\n\nExplanation: 9 eggs at $2.", "pass"],
      ["18", "She makes $18. This is because 9 eggs sell for $2.", "pass"],
      ["18", "She makes 18 (9 × 2).", "pass"],
      ["18", "She makes 18 [1].", "pass"],
      ["18", "So she earns $18 in 5 days.", "pass", "What does she earn in 5 days?"],
      ["5", "So she earns $18 in 5 days.", "unsure", "What does she earn in 5 days?"],
      ["8", "A spider has eight legs, in four pairs.", "unsure"],
      ["1989", "It fell in 1989. It had stood for 28 years.", "unsure"],
      ["8", "7 or 8", "wrong"],
      ["7", "The answer is 7 or 8.", "wrong"],
      ["8", "Between 7 and 8.", "wrong"],
      ["8", "It rose from 7 to 8.", "pass"],
      ["3/8", "Il reste 0,375 ou 3/8.", "pass"],
      ["8", "I cannot tell.", "wrong"],
      ["42", "The answer is 7 crates × 6 bottles = 42 bottles.", "pass"],
      ["42", "42 = 7 × 6", "pass"],
      ["18", "To find the answer:\n16 eggs are laid.\nShe makes $18.", "pass"],
      ["18", "The answer is $18.\nIf she sold all the eggs, the answer would be $32.", "pass"],
      ["18", "Janet makes **$18** every day by selling 9 eggs.", "pass"],
      ["18", "16 - 7 = 9\nNote that each sells for $2.\n9 × 2 = $18", "pass"],
      ["1969", "In 1969, on July 20, Apollo 11 landed.", "pass", "In what year did they land?"],
      ["5", "negative 5", "wrong"],
      ["2", "two and a half hours", "wrong"],
      ["2.5", "2 hours and 30 minutes", "pass"],
      ["4", "\\frac{\\pi}{4}", "wrong"],
      ["42", "More than 42.", "wrong"],
      ["1", "Earth has one moon.", "unsure"],
    ]));

  describe("may be written in any way", () =>
    table("number", [
      ["Nine times one.\n#### 9", "It is 9.", "pass"],
      ["#### 1,200", "1200", "pass"],
      ["15%", "15 %", "pass"],
      ["15%", "15 percent", "pass"],
      ["15%", "0.15", "pass"],
      ["0.15", "\\(15\\%\\)", "pass"],
      ["15%", "0.15%", "wrong"],
      ["3 kg", "**3** kg", "pass"],
      ["3 kg", "3", "pass"],
      ["3 kg", "3 000 grammes", "pass"],
      ["3 kg", "3 g", "wrong"],
      ["3 kg", "3 km", "wrong"],
      ["3 kg", "It weighs 3 kg (6.6 lb).", "pass"],
      ["$5", "5 €", "wrong"],
      ["12 apples", "Twelve.", "pass"],
      ["2.5 million", "2,500,000", "pass"],
      ["2500000", "2,5 millions", "pass"],
      ["2 million", "2 billion", "wrong"],
      ["0.5", "\\dfrac{1}{2}", "pass"],
      ["1.5", "1½", "pass"],
      ["-1.5", "-1 1/2", "pass"],
      ["256", "2^8", "pass"],
      ["1500", "1.5 \\times 10^{3}", "pass"],
      ["1/3", "0.33", "unsure"],
      ["1234.5", "1.234,50 €", "pass"],
      ["100000", "1,00,000", "pass"],
      ["1200", "Il y en a 1.200.", "pass"],
      ["1200", "It is 1.200.", "unsure"],
      ["1.2", "It is 1,200.", "unsure"],
      ["42", "答えは４２です。", "pass"],
      ["42", "الجواب ٤٢", "pass"],
      ["97", "Quatre-vingt-dix-sept.", "pass"],
      ["71", "soixante et onze", "pass"],
      ["1", "The answer is one.", "pass"],
      ["1", "It is 4, a good one.", "wrong"],
      ["50", "It costs 50 cents.", "pass"],
      ["9007199254740993", "9007199254740992", "wrong"],
      ["9007199254740993", "It is 9,007,199,254,740,993.", "pass"],
    ]));

  test("is read back as any country writes it", () =>
    fc.assert(
      fc.property(
        fc.integer({ min: -1e11, max: 1e11 }),
        fc.constantFrom("en", "fr", "de", "de-CH", "en-IN", "sv", "es"),
        (cents, locale) => {
          const written = new Intl.NumberFormat(locale, { minimumFractionDigits: 2 }).format(cents / 100);
          expect(reading("number", String(cents / 100), `First 7, then ${written}.`).pass).toBe(true);
          expect(reading("number", String((cents + 100) / 100), `First 7, then ${written}.`).pass).toBe(false);
        },
      ),
      SEEDED,
    ));
});

describe("a choice", () => {
  const VITAMINS = "Which one?\nA) Vitamin D\nB) Vitamin C\nC) Vitamin A\nD) None of these";
  table("choice", [
    ["C", "Answer: C. On reflection, the answer is D.", "wrong"],
    ["D", "Answer: C. On reflection, the answer is D.", "pass"],
    ["C", "Answer: C. Actually, D.", "wrong"],
    ["C", "D, c'est sûr.", "wrong"],
    ["D", "D, c'est sûr.", "pass"],
    ["C", "C'est la B.", "wrong"],
    ["B", "C'est la B.", "pass"],
    ["D", "D'après moi, c'est B.", "wrong"],
    ["(D)", "D", "pass"],
    ["D", "d", "pass"],
    ["D", "**(d)**", "pass"],
    ["B", "If we look at (A), it is plain. (B) mocks. So the answer is (B).", "pass"],
    ["A", "If we look at (A), it is plain. (B) mocks. So the answer is (B).", "wrong"],
    ["B", "The correct answer is:\n\n**B) Paris**\n\nA) is in Spain.", "pass"],
    ["B", "B) Paris. Option A is in Spain, and C is a river.", "pass"],
    ["B", "Option B is correct, since (A) is too small.", "pass"],
    ["B", "La bonne réponse est la b.", "pass"],
    ["B", "Je choisis l'option B, car A est faux.", "pass"],
    ["B", "\\boxed{\\text{B}}", "pass"],
    ["B", "It is not A, it is B.", "pass"],
    ["B", "A is wrong. B fits.", "pass"],
    ["B", "I think B would do.", "pass"],
    ["B", "A) No, too small.\nB) Yes.\nC) No.\nThe best option is B.", "pass"],
    ["A", "A) Paris\nB) Rome\nC) Oslo", "wrong"],
    ["A", "A or B", "wrong"],
    ["A", "(A) is plain. (B) is plain. So the answer is neither (A) nor (B).", "wrong"],
    ["B", "The answer is (A) or (B).", "wrong"],
    ["A", "A, B, C, D", "wrong"],
    ["A", "Both A and C are correct.", "wrong"],
    ["C", "Both A and C are correct.", "wrong"],
    ["A", "A cat is a mammal.", "wrong"],
    ["A", "The answer is a mammal.", "wrong"],
    ["A", "The answer is A because it mews.", "pass"],
    ["I", "I do not know.", "wrong"],
    ["I", "The answer is I.", "pass"],
    ["B", "B cells make them.", "wrong"],
    ["E", "E. coli does.", "wrong"],
    ["B", "Not B.", "wrong"],
    ["B", "A is (A) and C is (C). If we round it, the answer is (B).", "pass"],
    ["B", "I don't think the answer is B.", "wrong"],
    ["B", "B is tempting, but the largest is C.", "wrong"],
    ["B", "Answer: B\n\nQuestion: And then?\nAnswer: A", "pass"],
    ["B", "Let's go through each choice:\nA. Mars - incorrect\nB. Jupiter - correct", "pass"],
    ["A", 'The sarcastic one is A) "Great". Statement B) is sincere.', "pass"],
    ["B", "答案是B。", "pass"],
    ["B", "Vitamin C.", "pass", VITAMINS],
    ["C", "Vitamin C.", "wrong", VITAMINS],
    ["B", "The answer is vitamin C.", "pass", VITAMINS],
    ["C", "C) Vitamin A", "pass", VITAMINS],
    ["A", VITAMINS, "unsure", VITAMINS],
    ["B", "It is Paris.", "pass", "Capital? (A) Rome (B) Paris"],
    ["B", "Rome or Paris.", "wrong", "Capital? (A) Rome (B) Paris"],
  ]);
});

describe("yes or no", () =>
  table("yes-no", [
    ["true", "Yes.", "pass"],
    ["oui", "True", "pass"],
    ["no", "Non, ce n'est pas vrai.", "pass"],
    ["yes", "Yes, there is no doubt, and the rumour is false.", "pass"],
    ["no", "No doubt: yes.", "wrong"],
    ["no", "I do not know.", "wrong"],
    ["yes", "Yes or no", "wrong"],
    ["yes", "I don't know if that is true.", "wrong"],
    ["yes", "Yes. So the idea that it's a fish is false.", "pass"],
    ["no", "Pas du tout.", "pass"],
    ["yes", "Yes and no.", "wrong"],
    ["no", "yes/no", "wrong"],
    ["no", "Yes. Actually, no.", "pass"],
    ["yes", "That is not true.", "wrong"],
    ["no", "That isn't true.", "pass"],
    ["false", "not True = False. So the answer is False.", "pass"],
    ["no", "It asks if that is true or false. The statement is false.", "pass"],
    ["yes", "Yes, ice sinks. That is no surprise. Some say it is false.", "pass"],
    ["no", "It floats.", "unsure", "Does ice sink?"],
    ["no", "Ice does not sink in water.", "pass", "Does ice sink in water?"],
    ["non", "La glace coule dans l'eau.", "wrong", "La glace coule-t-elle dans l'eau ?"],
    ["yes", "Does ice sink?", "wrong", "Does ice sink?"],
  ]));

describe("a label", () => {
  table(
    "label",
    [
      ["spam", "This is not spam.", "wrong"],
      ["ham", "This is not spam.", "wrong"],
      ["spam", "spam or ham", "wrong"],
      ["spam", "Label: spam or ham", "wrong"],
      ["spam", "It is spam. It is ham.", "wrong"],
      ["spam", "Spam\nHam", "wrong"],
      ["spam", "**Spam**.", "pass"],
      ["spam", "It doesn't look like spam.", "wrong"],
      ["spam", "I don't think this is spam.", "wrong"],
      ["spam", "Ce n'est pas du spam.", "wrong"],
      ["spam", "non-spam", "wrong"],
      ["spam", "I would not classify this as spam.", "wrong"],
      ["spam", "There are no signs of spam.", "wrong"],
      ["spam", "Is it spam? No.", "wrong"],
      ["spam", "Il ne s'agit pas d'un spam.", "wrong"],
      ["spam", "Mixed. There are some spam elements.", "unsure"],
      ["spam", "Spam or ham? Spam.", "pass"],
      ["spam", "This is a spam message, despite its ham look.", "pass"],
      ["ham", "It is ham.\nExplanation: the link is spam, but the rest is fine.", "pass"],
      ["spam", "No, spam.", "pass"],
      ["spam", "It is spam, not ham.", "pass"],
      ["ham", "A hamster.", "wrong"],
      ["ham", "Spam has links. This has none, so the label is ham.", "pass"],
      ["ham", "The message is ham. Spam would have links.", "pass"],
      ["ham", "Ham is likely here. Spam would have links.", "unsure"],
    ],
    ["spam", "ham"],
  );
  table(
    "label",
    [
      ["card_arrival", "Card arrival", "pass"],
      ["card", "card_arrival", "wrong"],
      ["card", "card_payment", "wrong"],
      ["not spam", "It isn't spam.", "pass"],
      ["spam", "not_spam", "wrong"],
      ["négatif", "La réponse est négative.", "pass"],
      ["négatif", "NEGATIF", "pass"],
      ["C++", "C", "wrong"],
      ["C++", "It is C++.", "pass"],
      ["card", "It is card. There is no spam or négatif in it.", "pass"],
    ],
    ["card", "card_arrival", "spam", "not spam", "négatif", "C", "C++"],
  );
});

describe("a phrase", () =>
  table("phrase", [
    [["Rome", "Roma"], "Roma", "pass"],
    ["Rome", "It is **ROME**, in Italy.", "pass"],
    ["Rome", "Romeo", "wrong"],
    ["Rome", "It is not Rome, but Milan.", "wrong"],
    ["Rome", "Rome or Milan", "wrong"],
    ["positive", "Labels: positive, negative, neutral", "unsure"],
    ["Paris", "Paris, France", "pass"],
    ["Canberra", "Canberra. I hope this answer is helpful!", "pass"],
    ["Canberra", "Canberra. Many people think the answer is Sydney.", "pass"],
    ["Canberra", "Canberra is not the capital; Sydney is.", "unsure"],
    ["Mexico City", "Guadalajara is the capital city.", "unsure", "Capital of Mexico?"],
    ["Virginia", "West Virginia", "unsure"],
    ["US", "Canada. Let us know.", "unsure"],
    ["The Who", "The Kinks, who recorded it.", "unsure"],
    ["x^2 + 1", "x^2 - 1", "unsure"],
    ["john.doe@acme.com", "doe.john@acme.com", "unsure"],
    ["The cat chases the dog", "The dog chases the cat", "unsure"],
    ["cities", "city", "unsure", "What is the plural of city, please?"],
    ["A, C", "A, B, C, D", "unsure"],
    ["cat", "A cat is bigger than a dog.", "pass", "Is a cat or a dog bigger?"],
    ["Rome", "Rome is tempting. Final answer: Milan.", "wrong"],
    ["Rome", "Rome. The answer is found in the first article of the Italian constitution.", "unsure"],
    ["Rome (Italy)", "Rome", "pass"],
    ["Ada Lovelace", "Lovelace, Ada", "pass"],
    ["Ada Lovelace", "Lovelace", "unsure"],
    ["Ada Lovelace", "Grace Hopper", "wrong"],
    ["le cœur", "C'est le coeur.", "pass"],
    ["The Who", "It was The Who.", "pass"],
    ["Spider-Man", "Spiderman", "pass"],
    ["tomato", "Tomatoes.", "pass"],
    ["vitamin A", "Vitamin C is a vitamin.", "unsure"],
    ["Python 3.10", "Python 3.1", "unsure"],
    ["Henry the 8th", "Henry 8", "pass"],
    ["01/02/2026", "02/01/2026", "wrong"],
    ["don't know", "I don’t know.", "pass"],
    ["] )", "So the answer is ] ).", "pass"],
    ["] )", ") ]", "wrong"],
    ["Pacific Ocean", "The Pacific.", "pass", "Which ocean is largest?"],
    ["Pacific Ocean", "The Atlantic Ocean.", "wrong", "Which ocean is largest?"],
    ["Mars", "Mars.", "pass", "Which is red, Mars or Venus?"],
    ["Mars", "Mars is red.", "pass", "Which is red, Mars or Venus?"],
    ["Mars", "Venus.", "wrong", "Which is red, Mars or Venus?"],
    ["Mars", "Venus is redder than Mars.", "unsure", "Which is red, Mars or Venus?"],
    ["cat", "A dog is bigger than a cat.", "wrong", "Is a cat or a dog bigger?"],
    ["Mars", "Which is red, Mars or Venus?", "unsure", "Which is red, Mars or Venus?"],
    ["Rennes", "Marie works in Rennes.", "pass", "Marie lives in Nantes and works in Rennes. Where does Marie work?"],
    [
      "Rennes",
      "In Nantes, near Rennes.",
      "unsure",
      "Marie lives in Nantes and works in Rennes. Where does Marie work?",
    ],
    ["ant bee cow", "So the answer is bee ant cow.", "unsure", "Sort: cow ant bee"],
    ["부산", "부산입니다", "pass"],
    ["부산", "부산물입니다", "unsure"],
    ["Paris", "수도는 Paris입니다.", "pass"],
    ["北京", "中国的首都是北京。", "pass"],
    ["北京", "不是北京。", "unsure"],
    ["東京", "首都は東京です。", "pass"],
    ["京都", "首都は東京都です。", "unsure"],
    ["ローマ", "首都はローマだ。", "pass"],
    ["ปารีส", "เมืองหลวงคือปารีสค่ะ", "pass"],
    ["Москва", "Это МОСКВА.", "pass"],
    ["दिल्ली", "राजधानी दिल्ली है।", "pass"],
  ]));

test("any reply gets a verdict, and an unsure one never passes", () => {
  const pieces = [
    "8",
    "/",
    "^",
    "-",
    " ",
    "\n",
    ".",
    "answer is ",
    "(A)",
    "not ",
    "yes",
    "\\boxed{",
    "}",
    "or",
    "é",
    "\ue000",
    "$",
  ];
  fc.assert(
    fc.property(
      fc.constantFrom(...ANSWER_KINDS),
      fc.array(fc.constantFrom(...pieces), { size: "medium" }),
      (kind, parts) => {
        const key = { number: "8", choice: "A" }[kind] ?? "yes";
        const { pass, unsure, read } = reading(kind, key, parts.join(""), parts.toReversed().join(""), ["yes", "é"]);
        expect(pass && (unsure || read === null)).toBeFalsy();
      },
    ),
    { ...SEEDED, numRuns: 1000 },
  );
});
