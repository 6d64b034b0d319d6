import { GuidePanel, GuideStrip } from "../panels/guide/GuidePanel";
import { useGuide } from "../parts/guide";
import { useLabView, useScreen } from "../parts/session";
import { hasEditors } from "../state/preferences";
import { Boundary } from "../ui/Boundary";
import { mediaHook } from "../ui/media";
import { usePreferences, usePresenting, useWords } from "../ui/page-hooks";
import { Split } from "../ui/Split";
import { Editors } from "./Editors";
import { ResultsPane } from "./ResultsPane";

/** A phone, or a small screen at 200%: there the page scrolls, with one thing under another. */
const useIsCramped = mediaHook("(max-width: 760px), (max-height: 480px)");

export function Workbench() {
  const t = useWords();
  const ofLab = useGuide();
  const isCramped = useIsCramped();
  const isOn = usePresenting();
  const hiddenPanes = useScreen((state) => state.hiddenPanes);
  const { showsGuide, isGuideOpen, view, tab } = usePreferences();
  const guide = tab === "program" ? undefined : ofLab;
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
  return (
    <>
      {showsGuide && !isGuideShown && !isOn && guide !== undefined && <GuideStrip guide={guide} />}
      <div className={isCramped ? "workbench cramped" : "workbench"}>
        {isGuideShown && guide !== undefined && (
          <Boundary>
            <GuidePanel guide={guide} />
          </Boundary>
        )}
        <main>
          {isCramped || !editors || !results ? (
            <>
              {editors}
              {results}
            </>
          ) : (
            <Split label={t.common.resize} isBeside={isBeside} first={editors} second={results} />
          )}
        </main>
      </div>
    </>
  );
}
