import { useVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useState, type ReactNode } from "react";
import { useScale } from "./page-hooks";

interface VirtualTableProps {
  label: string;
  className: string;
  count: number;
  rowHeight: number;
  header: ReactNode;
  /** The cells of a row. */
  row: (index: number) => ReactNode;
  /** For rows that hold the focus, and may move. */
  keyOf?: (index: number) => number;
  /** The row to keep in view. */
  inView?: number;
}

/** A table that renders only the rows in view, so that its length does not matter. */
export function VirtualTable({
  label,
  className,
  count,
  rowHeight: unscaled,
  header,
  row,
  keyOf,
  inView = -1,
}: VirtualTableProps) {
  const rowHeight = Math.round(unscaled * useScale());
  const [scroller, setScroller] = useState<HTMLElement | null>(null);
  // oxlint-disable-next-line react/incompatible-library -- The rule guards the React Compiler, which this build does not use.
  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => scroller,
    estimateSize: () => rowHeight,
    overscan: 4,
    // The header is not one of the rows, and stays above them.
    scrollPaddingEnd: 2 * rowHeight,
  });
  useEffect(() => virtualizer.measure(), [virtualizer, rowHeight]);
  useEffect(() => {
    if (inView >= 0 && scroller) virtualizer.scrollToIndex(inView);
  }, [virtualizer, scroller, inView]);
  const items = virtualizer.getVirtualItems();
  const spacer = (height: number) => height > 0 && <tr aria-hidden style={{ height }} />;
  return (
    <article className="scroll" aria-label={label} tabIndex={0} ref={setScroller}>
      <table className={`table ${className}`} aria-label={label} aria-rowcount={count + 1}>
        <thead>
          <tr>{header}</tr>
        </thead>
        <tbody>
          {spacer(items[0]?.start ?? 0)}
          {items.map(({ index }) => (
            <tr key={keyOf?.(index) ?? index} aria-rowindex={index + 2} style={{ height: rowHeight }}>
              {row(index)}
            </tr>
          ))}
          {spacer(virtualizer.getTotalSize() - (items.at(-1)?.end ?? 0))}
        </tbody>
      </table>
    </article>
  );
}
