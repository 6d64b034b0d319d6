import type { Json } from "../../../core/base/json";
import { messageList, withMessages } from "../../../core/edits/edit-messages";
import type { VariantView } from "../../../core/lab/read-lab";
import { MessagesForm } from "../../parts/forms/MessagesForm";
import { useSession } from "../../parts/session";
import { Empty } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";
import { useVariantText } from "./Pane";

export function ExamplesForm({ view }: { view: VariantView }) {
  const t = useWords();
  const session = useSession();
  const { name, files } = view.spec;
  const [file, text] = [files.examples ?? "new.json", useVariantText(view, "examples") ?? ""];
  const messages = messageList(file, text);
  if (!messages) return <Empty title={t.forms.mendJson} />;
  const change = (after: Json[]) =>
    session.variants.change(name, { type: "file", key: "examples", text: withMessages(file, text, messages, after) });
  return (
    <div className="scroll form">
      <MessagesForm messages={messages} onChange={change} />
    </div>
  );
}
