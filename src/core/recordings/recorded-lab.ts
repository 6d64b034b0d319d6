// Whether a lesson, as the user has edited it, still asks what was recorded. Files may differ and mean the same.
import { memo } from "../base/memo";
import { sourceOf } from "../files/files";
import { editsIn, everyEditOf } from "../lab/guide-edits";
import type { LabFiles } from "../lab/lab-files";
import { readLab, type LabView } from "../lab/read-lab";
import type { Listings } from "../lab/server-listing";
import { openingMessages } from "../run/conversation";
import { chatRequest } from "../run/request";
import { neutralRequest, withRequiredInOrder } from "./recording";

/** Each run's first request, and what the judge is to find. Later requests depend on the run, which says if it lacks one. */
function* questionsOf({ variants, cases: { cases } }: LabView): Generator<string> {
  for (const each of cases)
    for (const { read } of variants) {
      const request = read && chatRequest(read.variant, "", openingMessages(read.variant, each), "step");
      const asked = request && neutralRequest(withRequiredInOrder(request), read.variant.settings);
      yield JSON.stringify([asked, each.expect.rubric]);
    }
}

const recordedQuestions = memo(({ files, manifest }: LabFiles, listings: Listings) => {
  const states = everyEditOf(files, editsIn(files.get("guide.md") ?? ""));
  return new Set(states.flatMap((state) => [...questionsOf(readLab(sourceOf(state), manifest, listings))]));
});

/** `nextVariant` is the hash of one more that was recorded. */
export const needsLiveModel = memo(
  (view: LabView, lesson: LabFiles, listings: Listings, nextVariant?: string): boolean => {
    const recorded = recordedQuestions(lesson, listings);
    const variants = view.variants.filter(({ read }) => !read || read.hash !== nextVariant);
    for (const question of questionsOf({ ...view, variants })) if (!recorded.has(question)) return true;
    return false;
  },
);
