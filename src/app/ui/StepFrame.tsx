import type { ReactNode } from "react";

interface StepFrameProps {
  title: string;
  isActive?: boolean;
  facts?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function StepFrame({ title, isActive, facts, actions, children }: StepFrameProps) {
  return (
    <li className={isActive ? "step active" : "step"}>
      <div className="step-head">
        <h3>{title}</h3>
        {facts && <span className="muted">{facts}</span>}
        {actions}
      </div>
      {children}
    </li>
  );
}
