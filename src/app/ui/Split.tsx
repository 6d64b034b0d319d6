import type { ReactNode } from "react";
import { Group, Panel, Separator } from "react-resizable-panels";

interface SplitProps {
  label: string;
  /** Side by side, and otherwise one above the other. */
  isBeside: boolean;
  first: ReactNode;
  second: ReactNode;
}

/** Two things with a line between them to drag, or to move with the arrow keys. */
export function Split({ label, isBeside, first, second }: SplitProps) {
  return (
    <Group orientation={isBeside ? "horizontal" : "vertical"}>
      <Panel className="split-part" defaultSize={isBeside ? "33%" : "44%"} minSize="15%">
        {first}
      </Panel>
      <Separator className="splitter" aria-label={label} />
      <Panel className="split-part" minSize="15%">
        {second}
      </Panel>
    </Group>
  );
}
