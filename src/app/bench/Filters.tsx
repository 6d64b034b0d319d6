import { X } from "lucide-react";
import { Choice } from "../ui/controls";
import { useWords } from "../words";
import type { GridRow } from "./standings";
import { useBench, type Filter } from "./store";

const PASSES: Record<Filter, (row: GridRow) => boolean> = {
  all: () => true,
  failing: (row) => row.isFailing,
  changed: (row) => row.isChanged,
  flaky: (row) => row.isFlaky,
};

/** The text is looked for in the input, the id, the replies, the calls and the findings' codes. */
function mentions({ case: { id, input }, cells }: GridRow, wanted: string): boolean {
  const texts = [
    id,
    input,
    ...cells
      .flat()
      .flatMap(({ result }) => [
        result.reply,
        JSON.stringify(result.calls),
        ...result.findings.map(({ code }) => code),
      ]),
  ];
  return texts.some((text) => text.toLowerCase().includes(wanted));
}

export function useFiltered(rows: readonly GridRow[]): GridRow[] {
  const filter = useBench((state) => state.filter);
  const wanted = useBench((state) => state.search)
    .trim()
    .toLowerCase();
  const narrowed = useBench((state) => state.narrowed);
  const only = narrowed && new Set(narrowed.cases);
  return rows.filter(
    (row) => PASSES[filter](row) && (only?.has(row.case.id) ?? true) && (wanted === "" || mentions(row, wanted)),
  );
}

export function Filters({ rows }: { rows: readonly GridRow[] }) {
  const t = useWords();
  const { filter, search, narrowed } = useBench();
  const count = (name: Filter) => rows.filter(PASSES[name]).length;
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
          onClick={() => useBench.setState({ narrowed: null })}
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
        onChange={({ target }) => useBench.setState({ search: target.value })}
      />
      <Choice
        label={t.bench.filter}
        value={filter}
        options={names.map((name) => [name, `${t.bench.filters[name]} ${t.number(count(name))}`])}
        onChange={(name) => useBench.setState({ filter: name })}
      />
    </>
  );
}
