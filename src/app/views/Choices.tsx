// A reply token by token, with what else the model could have written.
import { Fragment, useState, type CSSProperties } from "react";
import type { JsonObject } from "../../core/base/json";
import type { Likely } from "../../core/engines/engine";
import { enumOdds, type EnumOdds, type Token } from "../../core/explain/choices";
import { Prose } from "../../display/ProblemNote";
import { useWords } from "../ui/page-hooks";
import "./choices.css";

const UNSURE = 0.6;
const SHOWN = 6;

/** White space and the end of the reply are tokens too. */
const visible = (text: string, end: string): string => text.replaceAll("\n", "↵").replace(/^ | $/g, "␣") || end;

function Odds({ text, p, figure }: Likely & { figure: string }) {
  return (
    <>
      <code className="clip">{text}</code>
      <span className="odds-bar" style={{ width: `${p * 100}%` }} />
      <span>{figure}</span>
    </>
  );
}

const useChance = () => {
  const t = useWords();
  return (p: number) => (p < 0.0001 ? `< ${t.chance(0.0001)}` : t.chance(p));
};

function Alternatives({ token, onPick }: { token: Token; onPick?: (picked: Likely) => void }) {
  const t = useWords();
  const chance = useChance();
  const isTaken = (each: Likely) => each.text === token.text;
  const top = token.top.slice(0, SHOWN);
  return (
    <section className="alternatives" aria-label={t.choices.couldHave}>
      <h3>{token.wanted ? t.choices.notAllowed : t.choices.couldHave}</h3>
      {(top.some(isTaken) ? top : [...top, token]).map((each, index) => {
        const odds = <Odds {...each} text={visible(each.text, t.choices.end)} figure={chance(each.p)} />;
        return onPick && !isTaken(each) ? (
          <button key={index} className="odds" title={t.choices.goOn} onClick={() => onPick(each)}>
            {odds}
          </button>
        ) : (
          <div key={index} className={isTaken(each) ? "odds taken" : "odds"}>
            {odds}
          </div>
        );
      })}
    </section>
  );
}

function Enum({ odds: { path, values, least, alike } }: { odds: EnumOdds }) {
  const t = useWords();
  const chance = useChance();
  return (
    <section aria-label={path}>
      <h3>
        <Prose text={t.choices.valuesOf(path)} />
      </h3>
      {alike.length > 0 ? (
        <p className="muted">{t.choices.alike(alike)}</p>
      ) : (
        values.map(({ value, p, isWritten }) => (
          <div key={value} className={isWritten ? "odds taken" : "odds"}>
            <Odds text={value} p={p ?? 0} figure={p === null ? `< ${t.chance(Math.max(least, 0.0001))}` : chance(p)} />
          </div>
        ))
      )}
    </section>
  );
}

interface ChoicesProps {
  tokens: readonly Token[];
  schema: JsonObject | null;
  /** Missing where the engine cannot go on from a token. */
  onPick?: (at: number, picked: Likely) => void;
}

/** The tokens are one stop for Tab, and the arrows move among them. */
export function Choices({ tokens, schema, onPick }: ChoicesProps) {
  const t = useWords();
  const chance = useChance();
  const [looked, setLooked] = useState<number | null>(null);
  // Or the pointer would cross other tokens on its way down to the alternatives.
  const [isPinned, setPinned] = useState(false);
  const telling = [
    tokens.findLastIndex((each) => each.isPicked),
    tokens.findIndex((each) => each.wanted),
    tokens.findIndex(({ p }) => p < UNSURE),
  ];
  const current = looked ?? telling.find((at) => at !== -1) ?? 0;
  const overruled = tokens.filter(({ wanted }) => wanted).length;
  return (
    <>
      <p>
        {t.choices.shading} {onPick && t.choices.howToPick}{" "}
        {overruled > 0 && <strong>{t.choices.overruled(overruled, tokens.length)}</strong>}
      </p>
      <pre className="well tokens">
        {tokens.map(({ text, p, wanted, isPicked }, at) => {
          const shown = visible(text, t.choices.end);
          const written = text.trim() === "" ? shown : text.replaceAll("\n", "↵");
          return (
            <Fragment key={at}>
              <button
                className={`token ${wanted ? "overruled" : isPicked ? "picked" : p < UNSURE ? "unsure" : ""}`}
                style={{ "--doubt": 1 - p } as CSSProperties}
                tabIndex={at === current ? 0 : -1}
                aria-current={at === current}
                aria-label={`${shown} ${chance(p)}${wanted ? `, ${t.choices.insteadOf(visible(wanted.text, t.choices.end))}` : ""}`}
                onMouseEnter={() => isPinned || setLooked(at)}
                onClick={() => {
                  setPinned(!isPinned || at !== current);
                  setLooked(at);
                }}
                onFocus={() => setLooked(at)}
                onKeyDown={({ key, currentTarget }) => {
                  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
                  if (step) currentTarget.parentElement?.querySelectorAll("button")[at + step]?.focus();
                }}
              >
                {wanted ? (
                  <>
                    <ins>{written}</ins>
                    <del>{visible(wanted.text, t.choices.end)}</del>
                  </>
                ) : (
                  written
                )}
              </button>
              {text.includes("\n") && <br />}
            </Fragment>
          );
        })}
      </pre>
      <div className="raw">
        <Alternatives token={tokens[current]!} onPick={onPick && ((picked) => onPick(current, picked))} />
        {schema && enumOdds(tokens, schema).map((odds) => <Enum key={odds.path} odds={odds} />)}
      </div>
    </>
  );
}
