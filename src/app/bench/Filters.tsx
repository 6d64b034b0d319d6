import { X } from "lucide-react";
import { Choice } from "../ui/controls";
import { useAllWords } from "../words";
import { useRowsByFilter } from "./rows";
import type { Standing } from "./standings";
import { useBench, type Filter } from "./store";

export function Filters({ standings }: { standings: readonly Standing[] }) {
  const t = useAllWords();
  const { filter, search, narrowed } = useBench();
  const rows = useRowsByFilter(standings);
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
