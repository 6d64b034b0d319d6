// "What is wrong?" under a reply.
import { CornerDownLeft, Plus, X } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState, type KeyboardEvent, type RefObject } from "react";
import { fold } from "../../../core/base/text";
import type { Said } from "../../../core/cases/marks";
import type { Case } from "../../../core/cases/task";
import { faultNames, namedFaults } from "../../../core/marks/opinions";
import { useLabView, useSession } from "../../parts/session";
import { IconButton } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";
import { KeyButton } from "./KeyButton";

const MOST_OFFERED = 8;

interface FaultFormProps {
  reply: string;
  /** Those that the reply has already. */
  own: readonly string[];
  selected: string;
  onAdd: (fault: string, passage: string) => void;
  onClose: () => void;
}

const inWords = (text: string): string => fold(text).trim().replace(/\s+/g, " ");

function FaultForm({ reply, own, selected, onAdd, onClose }: FaultFormProps) {
  const t = useWords();
  const known = faultNames(useLabView().opinions);
  const [draft, setDraft] = useState("");
  const [passage, setPassage] = useState(selected);
  const [moved, setMoved] = useState(0);
  const typed = inWords(draft);
  const same = known.filter((name) => inWords(name) === typed);
  const begun = known.filter((name) => !own.includes(name) && ` ${inWords(name)}`.includes(` ${typed}`));
  const fresh = typed === "" || same.length > 0 ? [] : [draft.trim()];
  const options = [...new Set([...same, ...begun.slice(0, MOST_OFFERED), ...fresh])];
  const chosen = options.at(moved % options.length);
  const start = reply.toLowerCase().indexOf(passage.trim().toLowerCase());
  const pointed = start === -1 ? "" : reply.slice(start, start + passage.trim().length);
  const isDone = useRef(false);
  function add(fault: string | undefined): void {
    if (!fault || start === -1) return;
    isDone.current = true;
    onAdd(fault, pointed);
  }
  function cancel(): void {
    isDone.current = true;
    onClose();
  }
  // A click on an answer brings the next case, and what was typed is kept as if Enter had come first.
  const keep = useEffectEvent(() => !isDone.current && typed !== "" && chosen && onAdd(chosen, pointed));
  useEffect(() => () => void keep(), []);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Escape") cancel();
    else if (event.key === "Enter") add(chosen);
    else if (event.key === "ArrowDown" || event.key === "ArrowUp") setMoved(moved + (event.key === "ArrowUp" ? -1 : 1));
    else return;
    event.preventDefault();
  }
  return (
    <div className="stack fault-form">
      <div className="row">
        <input
          // oxlint-disable-next-line jsx-a11y/no-autofocus -- The user has just asked for this field.
          autoFocus
          className="grow"
          maxLength={80}
          aria-label={t.replies.whatIsWrong}
          placeholder={t.replies.faultHint}
          value={draft}
          onChange={({ target }) => (setDraft(target.value), setMoved(0))}
          onKeyDown={onKeyDown}
        />
        <input
          className="grow"
          aria-label={t.replies.passage}
          aria-invalid={start === -1}
          placeholder={t.replies.passageHint}
          value={passage}
          onChange={({ target }) => setPassage(target.value)}
          onKeyDown={onKeyDown}
        />
        <IconButton icon={X} label={t.common.cancel} onClick={cancel} />
      </div>
      <div className="row wrap" aria-live="polite">
        {start === -1 && <span className="muted">{t.replies.notInReply}</span>}
        {start !== -1 &&
          options.map((name) => (
            <button key={name} className="button" aria-current={name === chosen} onClick={() => add(name)}>
              <span className="clip">{known.includes(name) ? name : t.replies.newFault(name)}</span>
              {name === chosen && <CornerDownLeft size={13} aria-hidden />}
            </button>
          ))}
      </div>
    </div>
  );
}

interface FaultPickerProps {
  case: Case;
  said: Said;
  hotkey: string;
  /** The element that shows the reply, in which a passage may be selected. */
  text: RefObject<HTMLElement | null>;
}

export function FaultPicker({ case: each, said, hotkey, text }: FaultPickerProps) {
  const t = useWords();
  const { reading } = useSession();
  const { faults, passages } = namedFaults(useLabView().opinions, each.askedHash, said);
  const [selected, setSelected] = useState<string | null>(null);

  function open(): void {
    const selection = getSelection();
    const isInReply = [selection?.anchorNode, selection?.focusNode].every((node) =>
      text.current?.contains(node ?? null),
    );
    // A field has one line.
    setSelected(isInReply ? String(selection).trim().split("\n")[0]! : "");
  }
  function close(): void {
    setSelected(null);
    text.current?.focus({ preventScroll: true });
  }
  function add(fault: string, passage: string): void {
    const pointed = { ...passages, ...(passage !== "" && { [fault]: passage }) };
    if (reading.setFaults(each, said, { faults: [...new Set([...faults, fault])], passages: pointed })) close();
  }
  const remove = (fault: string) =>
    reading.setFaults(each, said, { faults: faults.filter((other) => other !== fault), passages });
  return (
    <>
      {faults.map((fault) => (
        <span key={fault} className="row fault">
          <span className="clip">{fault}</span>
          <IconButton icon={X} label={t.forms.remove(fault)} onClick={() => remove(fault)} />
        </span>
      ))}
      {selected === null ? (
        <KeyButton className="link" hotkey={hotkey} onPress={open}>
          <Plus size={13} aria-hidden /> {t.replies.whatIsWrong}
        </KeyButton>
      ) : (
        <FaultForm reply={said.reply} own={faults} selected={selected} onAdd={add} onClose={close} />
      )}
    </>
  );
}
