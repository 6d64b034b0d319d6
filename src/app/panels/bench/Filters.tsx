import { X } from "lucide-react";
import { casesByFilter, type Filter } from "../../../core/bench/filters";
import type { Standing } from "../../../core/bench/standings";
import { useLabView, useScreen, useSession } from "../../parts/session";
import { Choice } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";

export function Filters({ standings }: { standings: readonly Standing[] }) {
  const t = useWords();
  const session = useSession();
  const { filter, search, narrowed } = useScreen();
  const rows = casesByFilter(useLabView().cases.cases, standings);
  const count = (name: Filter) => rows[name].length;
  const names: Filter[] = [
    "all",
    "failing",
    "changed",
    ...(count("flaky") > 0 || filter === "flaky" ? ["flaky" as const] : []),
  ];
  return (
    <>
      {narrowed && (
        <button
          className="button narrowed"
          title={t.bench.showAll}
          onClick={() => session.screen.setState({ narrowed: null })}
        >
          <span className="clip">{narrowed.label}</span> <X size={13} aria-hidden />
        </button>
      )}
      <input
        type="search"
        className="search"
        aria-label={t.bench.search}
        placeholder={t.bench.search}
        value={search}
        onChange={({ target }) => session.screen.setState({ search: target.value })}
      />
      <Choice
        label={t.bench.filter}
        value={filter}
        options={names.map((name) => [name, `${t.bench.filters[name]} ${t.number(count(name))}`])}
        onChange={(name) => session.screen.setState({ filter: name })}
      />
    </>
  );
}
