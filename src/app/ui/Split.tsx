import { useRef, useState, type KeyboardEvent, type PointerEvent, type ReactNode } from "react";

const [LEAST, USUAL, MOST] = [15, 40, 85];
const KEY_STEPS: Record<string, number> = { ArrowUp: -5, ArrowDown: 5, Home: -100, End: 100 };

/** One thing above another, with a line between them to drag, or to move with the arrow keys. */
export function Split({ label, above, below }: { label: string; above: ReactNode; below: ReactNode }) {
  const whole = useRef<HTMLDivElement>(null);
  const [percent, setPercent] = useState(USUAL);
  const moveTo = (wanted: number) => setPercent(Math.min(MOST, Math.max(LEAST, wanted)));

  function drag({ currentTarget, pointerId, clientY }: PointerEvent): void {
    if (!currentTarget.hasPointerCapture(pointerId)) return;
    const { top, height } = whole.current!.getBoundingClientRect();
    moveTo((100 * (clientY - top)) / height);
  }

  function step(event: KeyboardEvent): void {
    const change = KEY_STEPS[event.key];
    if (change === undefined) return;
    event.preventDefault();
    moveTo(percent + change);
  }

  return (
    <div ref={whole} className="split" style={{ gridTemplateRows: `${percent}% auto minmax(0, 1fr)` }}>
      {above}
      {/* oxlint-disable jsx-a11y/prefer-tag-over-role, jsx-a11y/no-noninteractive-tabindex -- A separator that moves is a widget. */}
      <div
        className="splitter"
        role="separator"
        tabIndex={0}
        aria-label={label}
        aria-valuemin={LEAST}
        aria-valuemax={MOST}
        aria-valuenow={Math.round(percent)}
        onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
        onPointerMove={drag}
        onDoubleClick={() => setPercent(USUAL)}
        onKeyDown={step}
      />
      {below}
    </div>
  );
}
