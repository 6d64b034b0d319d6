// An ablation's figures.
import type { UnitEffect } from "../core/improve/ablation";
import type { Count } from "../core/run/tokens";
import type { Words } from "./languages";

/** In points of the score. */
export function changeText({ difference }: UnitEffect, t: Words): string {
  if (difference === null) return "…";
  const points = Math.round(difference * 100);
  return `${points > 0 ? "+" : points < 0 ? "−" : "±"}${t.number(Math.abs(points))}`;
}

export const effectVerdict = ({ verdict, toMark }: Pick<UnitEffect, "verdict" | "toMark">, t: Words): string =>
  verdict === "unclear" && toMark ? t.review.leftOpen(toMark) : t.experiments.verdicts[verdict];

export const tokensText = (effects: readonly { tokens: Count }[], t: Words): string =>
  `${effects.every(({ tokens }) => tokens.isExact) ? "" : "≈"}${t.number(effects.reduce((sum, { tokens }) => sum + tokens.tokens, 0))}`;
