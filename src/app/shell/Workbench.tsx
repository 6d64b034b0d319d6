import { GuidePanel } from "../panels/guide/GuidePanel";
import { useGuide, useScreen } from "../parts/session";
import { Boundary } from "../ui/Boundary";
import { mediaHook } from "../ui/media";
import { usePreferences, usePresenting, useWords } from "../ui/page-hooks";
import { Split } from "../ui/Split";
import { Editors } from "./Editors";
import { Results } from "./Results";

/** A phone, or a small screen at 200%: there the page scrolls, with one thing under another. */
const useIsCramped = mediaHook("(max-width: 760px), (max-height: 480px)");

export function Workbench() {
  const t = useWords();
  const guide = useGuide();
  const isCramped = useIsCramped();
  const isOn = usePresenting();
  const hiddenPanes = useScreen((state) => state.hiddenPanes);
  const prefersGuide = usePreferences((state) => state.showsGuide);
  const showsGuide = isOn ? !hiddenPanes.includes("guide") : prefersGuide;
  const editors = ["prompt", "schema", "tools"].some((pane) => !hiddenPanes.includes(pane)) && (
    <Boundary>
      <Editors />
    </Boundary>
  );
  const results = !hiddenPanes.includes("results") && <Results />;
  return (
    <div className={isCramped ? "workbench cramped" : "workbench"}>
      {showsGuide && guide !== undefined && (
        <Boundary>
          <GuidePanel text={guide} />
        </Boundary>
      )}
      <main>
        {isCramped || !editors || !results ? (
          <>
            {editors}
            {results}
          </>
        ) : (
          <Split label={t.common.resize} above={editors} below={results} />
        )}
      </main>
    </div>
  );
}
