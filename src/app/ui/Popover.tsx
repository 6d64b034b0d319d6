import { autoUpdate, flip, offset, shift, size, useFloating } from "@floating-ui/react-dom";
import { useId, useState, type ComponentProps, type ReactNode, type ToggleEvent } from "react";

interface PopoverProps {
  label: string;
  /** What the button shows, if not its label. */
  face?: ReactNode;
  className?: string;
  /** Lets a button elsewhere open it. */
  id?: string;
  /** With this, a click does that and opens nothing. */
  instead?: () => void;
  children: ReactNode;
}

const EDGE = { padding: 8 };
const PLACING = [
  offset(4),
  flip(EDGE),
  shift(EDGE),
  size({
    ...EDGE,
    apply: ({ availableWidth, availableHeight, elements }) =>
      void Object.assign(elements.floating.style, {
        maxWidth: `${availableWidth}px`,
        maxHeight: `${availableHeight}px`,
      }),
  }),
];

/** The browser's own popover, which brings dismissal and focus order with it. */
export function Popover({ label, face, className = "button", id, instead, children }: PopoverProps) {
  const ownId = useId();
  const panelId = id ?? ownId;
  const [button, setButton] = useState<HTMLElement | null>(null);
  const [open, setOpen] = useState<HTMLElement | null>(null);
  const { floatingStyles } = useFloating({
    elements: { reference: button, floating: open },
    placement: "bottom-start",
    strategy: "fixed",
    transform: false,
    middleware: PLACING,
    whileElementsMounted: autoUpdate,
  });
  const toggle = ({ newState, currentTarget, target }: ToggleEvent<HTMLElement>) =>
    target === currentTarget && setOpen(newState === "open" ? currentTarget : null);

  return (
    <>
      <button
        ref={setButton}
        type="button"
        className={className}
        popoverTarget={panelId}
        onClick={(event) => instead && (event.preventDefault(), instead())}
        aria-label={face ? label : undefined}
        title={face && !instead ? label : undefined}
      >
        {face ?? label}
      </button>
      <section
        id={panelId}
        popover="auto"
        className="popover"
        aria-label={label}
        style={floatingStyles}
        onBeforeToggle={toggle}
      >
        {open && children}
      </section>
    </>
  );
}

/** A line of a menu, which closes its popover. */
export function MenuItem({ onClick, ...props }: ComponentProps<"button">) {
  return (
    <button
      type="button"
      className="menu-item"
      onClick={(event) => {
        event.currentTarget.closest<HTMLElement>("[popover]")?.hidePopover();
        onClick?.(event);
      }}
      {...props}
    />
  );
}

interface FoldedProps {
  items: readonly string[];
  isShown: (item: string) => boolean;
  /** The line that unfolds the others. */
  more: string;
  item: (item: string) => ReactNode;
}

/** The likely lines of a long menu. */
export function FoldedItems({ items, isShown, more, item }: FoldedProps) {
  const others = items.filter((each) => !isShown(each));
  return (
    <>
      {items.filter(isShown).map(item)}
      {others.length > 0 && (
        <details className="submenu">
          <summary>{more}</summary>
          {others.map(item)}
        </details>
      )}
    </>
  );
}
