import { Pencil } from "lucide-react";
import type { Message } from "../../../core/base/chat";
import { IconButton } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";
import { StepFrame } from "../../ui/StepFrame";

const textOf = (message: Message): string =>
  [
    message.content,
    ...(message.role === "assistant" ? message.calls.map((call) => `${call.name}(${call.arguments})`) : []),
  ]
    .filter(Boolean)
    .join("\n");

interface OpeningProps {
  messages: readonly Message[];
  /** Those before this place are on the stage already. */
  from?: number;
  /** Those from this place on would not be sent again. */
  kept?: number;
  /** How many tools are described to the model along with them. */
  tools: number;
  onEdit?: (message: number) => void;
}

/** The messages that a run starts with. All but the last are cut to a line until they get the focus. */
export function Opening({ messages, from = 0, kept = Infinity, tools, onEdit }: OpeningProps) {
  const t = useWords();
  return (
    <ol className="timeline" aria-label={t.messages.title}>
      {messages.map(
        (message, index) =>
          index >= from && (
            <StepFrame
              key={index}
              by={message.role}
              title={t.messages.roles[message.role]}
              leftOut={index >= kept && t.stage.leftOut.call}
              facts={index === 0 && tools > 0 && t.stage.withTools(tools)}
              actions={onEdit && <IconButton icon={Pencil} label={t.fork.edit} onClick={() => onEdit(index)} />}
            >
              <pre
                className={index < messages.length - 1 ? "well clip" : "well"}
                tabIndex={index < messages.length - 1 ? 0 : undefined}
              >
                {textOf(message)}
              </pre>
            </StepFrame>
          ),
      )}
    </ol>
  );
}
