import { useState } from "react";
import { toProblem } from "../../core/base/problem";
import { revealed } from "../../core/lab/server-listing";
import { DECLINED, type Question, type QuestionAnswer } from "../../core/mcp/platform";
import { Note } from "../../display/ProblemNote";
import { Form } from "../ui/controls";
import { useWords } from "../ui/page-hooks";
import { useSchemaFields } from "./schema-fields";
import { useSession } from "./session";

/** A server's question to the user. The model sees neither it nor the answer. */
export function QuestionForm({ question, resume }: { question: Question; resume: (answer: QuestionAnswer) => void }) {
  const t = useWords();
  const { validator } = useSession().services;
  const { fields, value: content } = useSchemaFields(question.schema, true);
  const [faults, setFaults] = useState<string[]>([]);
  async function send(): Promise<void> {
    const found = await validator.validate(question.schema, content).then(
      (errors) => errors.map(t.schemaError),
      (error: unknown) => [t.problem(toProblem(error))],
    );
    setFaults(found);
    if (found.length === 0) resume({ action: "accept", content });
  }
  return (
    <Form className="stack question" onSend={() => void send()}>
      <strong>{t.servers.asks(question.server)}</strong>
      <p>{revealed(question.message)}</p>
      {fields}
      {faults.length > 0 && <Note tone="bad">{faults.join("; ")}</Note>}
      <div className="row wrap">
        <button className="button primary">{t.servers.answer}</button>
        <button type="button" className="button" onClick={() => resume(DECLINED)}>
          {t.servers.decline}
        </button>
      </div>
    </Form>
  );
}
