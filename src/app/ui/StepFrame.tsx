import type { ReactNode } from "react";

interface StepFrameProps {
  title: string;
  /** Whose message it is. One that is set aside is nobody's. */
  by: "system" | "user" | "assistant" | "tool" | "aside";
  isActive?: boolean;
  facts?: string | false;
  actions?: ReactNode;
  children?: ReactNode;
}

export function StepFrame({ title, by, isActive, facts, actions, children }: StepFrameProps) {
  return (
    <li className={isActive ? `step ${by} active` : `step ${by}`}>
      <div className="step-head">
        <h3>{title}</h3>
        {facts && (
          <span className="muted clip step-facts" title={facts}>
            {facts}
          </span>
        )}
        {actions && <span className="step-actions">{actions}</span>}
      </div>
      {children}
    </li>
  );
}
