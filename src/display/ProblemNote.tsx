import { CircleAlert, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { isRemark, type Problem } from "../core/base/problem";
import { useWords } from "./words";

/** Text whose `backticked` parts are code. */
export function Prose({ text }: { text: string }) {
  return (
    <span>{text.split("`").map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part))}</span>
  );
}

export function Note({ tone, children }: { tone: "bad" | "warn"; children: ReactNode }) {
  const Icon = tone === "bad" ? CircleAlert : TriangleAlert;
  return (
    <div className={`note ${tone}`} role={tone === "bad" ? "alert" : "note"}>
      <Icon size={15} aria-hidden />
      <div>{children}</div>
    </div>
  );
}

export function ProblemNote({
  problem,
  tone = "bad",
  children,
}: {
  problem: Problem;
  tone?: "bad" | "warn";
  children?: ReactNode;
}) {
  const t = useWords();
  if (isRemark(problem))
    return (
      <p className="muted remark">
        <Prose text={t.problem(problem)} /> {children}
      </p>
    );
  return (
    <Note tone={tone}>
      <Prose text={t.problem(problem)} /> {children}
    </Note>
  );
}
