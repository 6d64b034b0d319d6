import { asCurl, asPython, type SentRequest } from "../../core/engines/snippets";
import { CopyButton } from "../ui/CopyButton";
import { useWords } from "../ui/page-hooks";

export function CopyRequest({ sent }: { sent: SentRequest }) {
  const t = useWords();
  return (
    <span className="row">
      <CopyButton label="curl" title={t.log.copyAs("curl")} text={() => asCurl(sent)} />
      <CopyButton label="Python" title={t.log.copyAs("Python")} text={() => asPython(sent)} />
    </span>
  );
}
