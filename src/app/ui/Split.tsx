import type { ReactNode } from "react";
import { Group, Panel, Separator } from "react-resizable-panels";

/** One thing above another, with a line between them to drag, or to move with the arrow keys. */
export function Split({ label, above, below }: { label: string; above: ReactNode; below: ReactNode }) {
  return (
    <Group orientation="vertical">
      <Panel className="split-part" defaultSize="40%" minSize="15%">
        {above}
      </Panel>
      <Separator className="splitter" aria-label={label} />
      <Panel className="split-part" minSize="15%">
        {below}
      </Panel>
    </Group>
  );
}
