// A button that one key presses too, wherever the focus is in the view.
import { useLayoutEffect, type ComponentProps } from "react";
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

interface KeyButtonProps extends Omit<ComponentProps<"button">, "onClick"> {
  hotkey: string;
  onPress: () => void;
}

/** Its subject changes under it, so a held key, or the rest of a double click, must not act on the next one. */
export function KeyButton({ hotkey, onPress, children, className = "button", ...props }: KeyButtonProps) {
  useLayoutEffect(() => {
    function onKey(event: KeyboardEvent): void {
      if (!isKey(event, hotkey) || !isForView(event)) return;
      event.preventDefault();
      if (!event.repeat) flushSync(onPress);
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
