import { Lasting } from "../parts/Lasting";
import { useHost } from "../parts/session";
import { Dialog } from "../ui/Dialog";
import { useWords } from "../ui/page-hooks";
import { LabChoices } from "../views/LabChoices";

export function ConsentDialog() {
  const t = useWords();
  const question = useHost((state) => state.question);
  if (!question) return null;
  const { consent, labModels } = t.bench;
  const { title, allow, refuse } = "tools" in question ? consent : labModels;
  return (
    <Dialog title={title} onClose={() => question.answer(null)}>
      {"models" in question && <LabChoices choices={question.models} />}
      {"lasting" in question && question.lasting.map((problem) => <Lasting key={problem.server} problem={problem} />)}
      <p>{"tools" in question ? consent.question(question.tools) : labModels.question}</p>
      <div className="row wrap">
        <button className="button primary" onClick={() => question.answer(true)}>
          {allow}
        </button>
        <button className="button" onClick={() => question.answer(false)}>
          {refuse}
        </button>
      </div>
    </Dialog>
  );
}
