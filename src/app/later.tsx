// What the first screen does not show is fetched right after it, in one piece.
import { createElement, Suspense, use, type ComponentType } from "react";
import { loadAllWords } from "./words";

type Rest = typeof import("./rest");

let loading: Promise<Rest> | undefined;

export const loadRest = (): Promise<Rest> =>
  (loading ??= Promise.all([import("./rest"), loadAllWords()]).then(([rest]) => rest));

/** Unlike `lazy`, it never shows a gap once the rest has arrived. */
export function later<Props extends object>(pick: (rest: Rest) => ComponentType<Props>): ComponentType<Props> {
  function Loaded(props: Props) {
    return createElement(pick(use(loadRest())), props);
  }
  return (props) => (
    <Suspense>
      <Loaded {...props} />
    </Suspense>
  );
}
