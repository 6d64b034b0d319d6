import { Editors } from "./editors/Editors";
import { GuidePanel, useGuide } from "./guide/GuidePanel";
import { mediaHook } from "./media";
import { usePreferences } from "./preferences";
import { usePresent } from "./present/view";
import { Results } from "./Results";
import { Boundary } from "./ui/Boundary";
import { Split } from "./ui/Split";
import { useWords } from "./words";

/** A phone, or a small screen at 200%: there the page scrolls, with one thing under another. */
const useIsCramped = mediaHook("(max-width: 760px), (max-height: 480px)");

export function Workbench() {
  const t = useWords();
  const guide = useGuide();
  const isCramped = useIsCramped();
  const { isOn, hiddenPanes } = usePresent();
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
