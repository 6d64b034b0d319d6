import { useEffect } from "react";
import { useStore } from "zustand";
import { GuidePanel, GuideStrip } from "../panels/guide/GuidePanel";
import { useGuide } from "../parts/guide";
import { useLab, useLabView, useScreen, useSession } from "../parts/session";
import { hasEditors } from "../state/preferences";
import { program } from "../state/program";
import { Boundary } from "../ui/Boundary";
import { mediaHook } from "../ui/media";
import { usePreferences, usePresenting, useWords } from "../ui/page-hooks";
import { Split } from "../ui/Split";
import { Editors } from "./Editors";
import { ResultsPane } from "./ResultsPane";

/** A phone, or a small screen at 200%: there the page scrolls, with one thing under another. */
const useIsCramped = mediaHook("(max-width: 760px), (max-height: 480px)");

/** On a page that scrolls, a run or a bench would begin below the fold. */
function useResultsInView(isCramped: boolean): void {
  const { runs, job } = useSession();
  useEffect(() => {
    if (!isCramped) return undefined;
    function show(): void {
      const bar = document.querySelector(".results-bar");
      if (bar && bar.getBoundingClientRect().top > 0) bar.scrollIntoView();
    }
    const stops = [
      runs.subscribe((now, before) => now.starting > before.starting && show()),
      job.subscribe((now, before) => now.progress && !before.progress && show()),
    ];
    return () => stops.forEach((stop) => stop());
  }, [isCramped, runs, job]);
}

export function Workbench() {
  const t = useWords();
  const ofLab = useGuide();
  const isCramped = useIsCramped();
  useResultsInView(isCramped);
  const isOn = usePresenting();
  const hiddenPanes = useScreen((state) => state.hiddenPanes);
  const { showsGuide, isGuideOpen, view, tab } = usePreferences();
  const log = useStore(program, (state) => state.log);
  // A program has nothing to do with the lab, unless its log is one of the lab's files.
  const hasLog = useLab(({ open }) => log !== null && open.files.has(log));
  const guide = tab === "program" && !hasLog ? undefined : ofLab;
  const isGuideShown = isOn ? !hiddenPanes.includes("guide") : isGuideOpen;
  const hasManifest = Boolean(useLabView().manifest);
  const isBeside = hasManifest && view === "one";
  const isReading = hasManifest && !hasEditors(tab) && !hiddenPanes.includes("results");
  const editors = !isReading && ["prompt", "schema", "tools"].some((pane) => !hiddenPanes.includes(pane)) && (
    <Boundary>
      <Editors />
    </Boundary>
  );
  const results = !hiddenPanes.includes("results") && <ResultsPane />;
  const panel = isGuideShown && guide !== undefined && (
    <Boundary>
      <GuidePanel guide={guide} />
    </Boundary>
  );
  const isSplit = !isCramped && editors && results;
  const isStacked = isOn && isSplit && isBeside && panel;
  const first = isStacked ? (
    <div className="half">
      {panel}
      {editors}
    </div>
  ) : (
    editors
  );
  return (
    <>
      {showsGuide && !isGuideShown && !isOn && guide !== undefined && <GuideStrip guide={guide} />}
      <div className={isCramped ? "workbench cramped" : "workbench"}>
        {!isStacked && panel}
        <main>
          {!isSplit ? (
            <>
              {editors}
              {results}
            </>
          ) : (
            <Split label={t.common.resize} isBeside={isBeside} first={first} second={results} />
          )}
        </main>
      </div>
    </>
  );
}
