import { Pencil } from "lucide-react";
import { useId } from "react";
import type { Message } from "../../core/base/chat";
import { IconButton } from "../ui/controls";
import { useWords } from "../ui/page-hooks";

/** The conversation as the engine gets it. A call and its result carry the same number, and link to each other. */
export function MessageList({ messages, onEdit }: { messages: readonly Message[]; onEdit?: (index: number) => void }) {
  const t = useWords();
  const listId = useId();
  const calls = messages.flatMap((message, index) =>
    message.role === "assistant" ? message.calls.map((call) => ({ call, index })) : [],
  );

  function link(number: number, end: "call" | "result", id: string) {
    const other = `${listId}-${end === "call" ? "result" : "call"}-${number}`;
    return (
      <button
        id={`${listId}-${end}-${number}`}
        className="badge call-link"
        title={id}
        onClick={() => document.getElementById(other)?.focus()}
      >
        {t.messages[end](number + 1)}
      </button>
    );
  }

  return (
    <ol className="messages stack" aria-label={t.messages.title}>
      {messages.map((message, index) => (
        <li key={index} className={`message ${message.role}`}>
          <div className="step-head">
            <h3>
              <code>{message.role}</code>{" "}
              {message.role === "tool" &&
                link(
                  calls.findLastIndex((made) => made.index < index && made.call.id === message.callId),
                  "result",
                  message.callId,
                )}
            </h3>
            {onEdit && <IconButton icon={Pencil} label={t.fork.edit} onClick={() => onEdit(index)} />}
          </div>
          {message.content !== "" && <pre className="well">{message.content}</pre>}
          {calls.map(
            ({ call, index: at }, number) =>
              at === index && (
                <pre key={number} className="well">
                  {link(number, "call", call.id)} {`${call.name}(${call.arguments})`}
                </pre>
              ),
          )}
        </li>
      ))}
    </ol>
  );
}
