import type { ReactNode } from "react";

function followGrowth(element: HTMLElement | null): (() => void) | undefined {
  if (!element) return undefined;
  let height = 0;
  const observer = new ResizeObserver(() => {
    if (element.offsetHeight > height) element.scrollIntoView({ block: "nearest" });
    height = element.offsetHeight;
  });
  observer.observe(element);
  return () => observer.disconnect();
}

/** What a form gave. It comes into view as it arrives, since the form may end at the foot of its pane. */
export const Outcome = ({ children }: { children: ReactNode }) => (
  <output className="stack form-outcome" ref={followGrowth}>
    {children}
  </output>
);
