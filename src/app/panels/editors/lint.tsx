import { useQuery } from "@tanstack/react-query";
import { variantProblem } from "../../../core/lab/check-lab";
import type { VariantView } from "../../../core/lab/read-lab";
import type { Lint } from "../../../core/lint/lint";
import type { Span } from "../../../core/schema/locate";
import { Prose } from "../../../display/ProblemNote";
import type { Words } from "../../../messages/languages";
import type { EditorMarker } from "../../parts/CodeEditor";
import { useLabView, useSession } from "../../parts/session";
import { useTarget } from "../../parts/targets";
import { afterTyping } from "../../parts/TokenCount";
import { useWords } from "../../ui/page-hooks";

const NONE: Lint[] = [];

export function useLints(view: VariantView): Lint[] {
  const session = useSession();
  const api = useTarget(view).value?.engine.api ?? null;
  const { read } = view;
  const { cases, variables } = useLabView().cases;
  const { data } = useQuery({
    queryKey: [
      "lint",
      view.spec.name,
      read?.hash,
      read?.variant.schemaText,
      api,
      variables,
      variables.length > 0 && cases.length,
    ],
    async queryFn({ signal }) {
      await afterTyping(signal);
      const { validator } = session.services;
      return read && !(await variantProblem(view, validator))
        ? (await import("../../../core/lint/lint")).lintVariant(read.variant, api, validator, cases)
        : NONE;
    },
    // Kept while typing, or the list would blink on each key.
    placeholderData: (previous) => previous,
    staleTime: Infinity,
    gcTime: 10_000,
  });
  return data ?? NONE;
}

export const markOf = ({ severity, problem }: Lint, span: Span, t: Words): EditorMarker => ({
  ...span,
  severity,
  message: t.problem(problem),
});

/** The same remarks as the squiggles, for those who do not hover. */
export function LintList({ lints }: { lints: readonly Lint[] }) {
  const t = useWords();
  if (lints.length === 0) return null;
  const counts = (["error", "warning", "hint"] as const).flatMap((severity) => {
    const count = lints.filter((lint) => lint.severity === severity).length;
    return count > 0 ? t.lint[severity](count) : [];
  });
  return (
    <details className="lints">
      <summary className={lints.some(({ severity }) => severity === "error") ? "has-error" : undefined}>
        {counts.join(" · ")}
      </summary>
      <ul>
        {lints.map(({ problem }, index) => (
          <li key={index}>
            <Prose text={t.problem(problem)} />
          </li>
        ))}
      </ul>
    </details>
  );
}
