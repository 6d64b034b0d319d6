// The checks in code for a fault, in words, and the sentence that gives the best of them.
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { plain } from "../../../core/base/json";
import { patternName } from "../../../core/drafts/fault-signs";
import { openingsIn } from "../../../core/drafts/offers";
import type { Trial } from "../../../core/drafts/trial";
import type { NewCheck } from "../../../core/edits/edit-checks";
import { manifestText } from "../../../core/lab/lab-files";
import type { ReadReply } from "../../../core/reading/read-replies";
import type { Words } from "../../../messages/languages";
import { useLab, useSession } from "../../parts/session";
import { replyKey } from "../../state/session/offers";
import { useWords } from "../../ui/page-hooks";

const FEWEST_TO_TELL = 5;

export interface FaultProps {
  fault: string;
  replies: readonly ReadReply[];
}

/** They are worked out apart from the key press, and the last ones stay until the next are ready. */
export function useOffers({ fault, replies }: FaultProps) {
  const { offers, key } = useSession();
  const manifest = useLab(({ open }) => manifestText(open));
  const read = replies.map((reply) => [replyKey(reply), reply.faults.includes(fault), reply.passages[fault]]);
  return useQuery({
    queryKey: ["offers", key, manifest, fault, read],
    queryFn: ({ signal }) => offers.find(fault, replies, signal),
    placeholderData: keepPreviousData,
    structuralSharing: false,
    staleTime: Infinity,
    gcTime: 10_000,
  });
}

export function checkText({ key, value }: NewCheck, t: Words): string {
  const texts = [value].flat().map(plain);
  const [name, openings] = [patternName(texts.join()), openingsIn(texts.join())];
  if (key === "maxWords") return t.offers.maxWords(Number(value) || 0);
  if (key === "excludes" || key === "contains") return t.offers[key](texts);
  if (key === "noNewNumbers" || key === "rubric") return t.offers[key];
  if (key === "matches" && openings) return t.offers.opens(openings);
  return key === "matchesNone" && name ? t.offers.patterns[name] : `${t.checkLabel(key)} ${texts.join(", ")}`;
}

/** `isPartial`: some of the replies have yet to be tried. */
export function trialText({ caught, faulty, alsoFails, others, differences }: Trial, t: Words, isPartial = false) {
  if (differences.length === 0 && !isPartial) return t.offers.agrees(faulty + others);
  const figures = t.offers.figures(caught, faulty, alsoFails, others);
  return others >= FEWEST_TO_TELL && alsoFails > 0.75 * others ? `${figures} ${t.offers.failsNearlyAll}` : figures;
}

export function BestOffer(props: FaultProps) {
  const t = useWords();
  const { reading } = useSession();
  const { data, isPlaceholderData } = useOffers(props);
  // The lab does not say which fault a check was made for, so after a reload that is found out again.
  const present = isPlaceholderData ? undefined : data?.find(({ isLikely, isPresent }) => isLikely && isPresent);
  useEffect(() => present && reading.noteCheck(props.fault, present.check), [reading, props.fault, present]);
  const best = data?.[0];
  if (!best?.isLikely) return <p className="muted">{data && t.offers.noneLikely}</p>;
  return <p className="muted">{`${checkText(best.check, t)}. ${trialText(best.trial, t)}`}</p>;
}
