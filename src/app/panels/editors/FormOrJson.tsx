import { useScreen, useSession } from "../../parts/session";
import { useWords } from "../../ui/page-hooks";

/** One choice for every pane that has both. */
export function FormOrJson() {
  const t = useWords();
  const { screen } = useSession();
  const showsJson = useScreen((state) => state.showsJson);
  return (
    <button className="link quiet" onClick={() => screen.setState({ showsJson: !showsJson })}>
      {showsJson ? t.editors.asForm : t.editors.asJson}
    </button>
  );
}
