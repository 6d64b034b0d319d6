// A button that one key presses too, wherever the focus is in the view.
import { useLayoutEffect, useRef, type ComponentProps } from "react";
import { flushSync } from "react-dom";
import { isInField } from "../../ui/keys";

const SIGNS: Record<string, string> = {
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Backspace: "⌫",
};

export const isForView = ({ ctrlKey, metaKey, altKey, target, defaultPrevented }: KeyboardEvent): boolean =>
  !(ctrlKey || metaKey || altKey || defaultPrevented || isInField(target)) &&
  ![...document.querySelectorAll("dialog, [popover]")].some((each) => each.checkVisibility());

/** On a French keyboard, a digit's key types another sign unless Shift is held. */
const isKey = ({ key, code }: KeyboardEvent, wanted: string): boolean =>
  key.toUpperCase() === wanted.toUpperCase() || code === `Digit${wanted}`;

/** Nobody reads a reply in less. */
const DOUBLE_PRESS_MS = 200;

interface KeyButtonProps extends Omit<ComponentProps<"button">, "onClick"> {
  hotkey: string;
  onPress: () => void;
  /** It answers, and the next question takes the place of this one. */
  isAnswer?: boolean;
}

/** Its subject changes under it, so a held key, or the rest of a double click or press, must not act on the next one. */
export function KeyButton({ hotkey, onPress, isAnswer, children, className = "button", ...props }: KeyButtonProps) {
  const pressed = useRef(-Infinity);
  useLayoutEffect(() => {
    function onKey(event: KeyboardEvent): void {
      if (!isKey(event, hotkey) || !isForView(event)) return;
      event.preventDefault();
      if (event.repeat || (isAnswer && event.timeStamp - pressed.current < DOUBLE_PRESS_MS)) return;
      pressed.current = event.timeStamp;
      flushSync(onPress);
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
  return (
    <button
      type="button"
      className={className}
      aria-keyshortcuts={hotkey}
      onClick={({ detail }) => detail > 1 || onPress()}
      onKeyDown={(event) => event.repeat && event.key === "Enter" && event.preventDefault()}
      {...props}
    >
      {children} <kbd aria-hidden>{SIGNS[hotkey] ?? hotkey}</kbd>
    </button>
  );
}
