import { Prose } from "../../../display/ProblemNote";
import { served } from "../../platform/command";
import { CopyButton } from "../../ui/CopyButton";
import { useWords } from "../../ui/page-hooks";

export function HowToConnect() {
  const { watch: words, code } = useWords();
  const relay = served?.relay ?? "";
  const ways = [
    [words.byVariable, `OPENAI_BASE_URL=${relay}/v1`],
    [words.byLine, `OpenAI(base_url="${relay}/v1", api_key="none")`],
    [words.byOllama, `OLLAMA_HOST=${relay}`],
  ] as const;
  return (
    <div className="stack ways">
      {ways.map(([hint, line]) => (
        <div key={line}>
          <Prose text={hint} />
          <div className="row well">
            <code className="grow">{line}</code>
            <CopyButton label={code.copyConfiguration} text={() => line} />
          </div>
        </div>
      ))}
    </div>
  );
}
