import type { ReactNode } from "react";

interface StepFrameProps {
  title: string;
  /** Whose message it is. One that is set aside is nobody's. */
  by: "system" | "user" | "assistant" | "tool" | "aside";
  isActive?: boolean;
  /** Why it is not in the list that the model is sent next. */
  leftOut?: string | false;
  facts?: string | false;
  actions?: ReactNode;
  children?: ReactNode;
}

export function StepFrame({ title, by, isActive, leftOut, facts, actions, children }: StepFrameProps) {
  return (
    <li className={`step ${leftOut ? "aside" : by}${isActive ? " active" : ""}`}>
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
      {leftOut && <p className="muted">{leftOut}</p>}
    </li>
  );
}
