import { useId, useRef, useState, type ComponentProps, type ReactNode, type ToggleEvent } from "react";

interface PopoverProps {
  label: string;
  /** What the button shows, if not its label. */
  face?: ReactNode;
  className?: string;
  /** Lets a button elsewhere open it. */
  id?: string;
  children: ReactNode | ((close: () => void) => ReactNode);
}

const MARGIN = 8;

/** The browser's own popover, which brings dismissal and focus order with it. It opens towards the middle of the window. */
export function Popover({ label, face, className = "button", id, children }: PopoverProps) {
  const ownId = useId();
  const panelId = id ?? ownId;
  const button = useRef<HTMLButtonElement>(null);
  const [isOpen, setOpen] = useState(false);

  function toggle({ newState, currentTarget, target }: ToggleEvent<HTMLElement>): void {
    if (target !== currentTarget || !button.current) return;
    setOpen(newState === "open");
    const { left, right, top, bottom } = button.current.getBoundingClientRect();
    const opensUp = bottom > innerHeight * 0.65;
    const opensLeft = left > innerWidth / 2;
    Object.assign(currentTarget.style, {
      top: opensUp ? "auto" : `${bottom + 4}px`,
      bottom: opensUp ? `${innerHeight - top + 4}px` : "auto",
      left: opensLeft ? "auto" : `${Math.max(MARGIN, left)}px`,
      right: opensLeft ? `${Math.max(MARGIN, innerWidth - right)}px` : "auto",
      maxHeight: `${(opensUp ? top : innerHeight - bottom) - 2 * MARGIN}px`,
      maxWidth: `${(opensLeft ? right : innerWidth - left) - MARGIN}px`,
    });
  }

  const close = () => document.getElementById(panelId)?.hidePopover();
  return (
    <>
      <button
        ref={button}
        type="button"
        className={className}
        popoverTarget={panelId}
        aria-label={face ? label : undefined}
        title={face ? label : undefined}
      >
        {face ?? label}
      </button>
      <section id={panelId} popover="auto" className="popover" aria-label={label} onBeforeToggle={toggle}>
        {isOpen && (typeof children === "function" ? children(close) : children)}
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
