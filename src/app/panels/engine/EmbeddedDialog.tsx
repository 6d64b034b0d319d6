import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { toProblem } from "../../../core/base/problem";
import { ProblemNote } from "../../../display/ProblemNote";
import { threadCount } from "../../platform/threads";
import { cachedModels, cacheName, emptyCache, cachedModelName } from "../../platform/model-cache";
import {
  canEmbed,
  closeEngineDialog,
  embedded,
  startFromCache,
  startFromFile,
  startFromUrl,
  stopEmbedded,
} from "../../state/embedded";
import { FileButton, Form } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { useEmbedded, useWords } from "../../ui/page-hooks";
import { OfferInstall } from "../../views/EngineOffers";
import { expectedWait, OFFERED_MODELS } from "./offered-models";

function Starting() {
  const t = useWords();
  const { name, loaded, total, cancel } = useEmbedded((state) => state.starting)!;
  return (
    <div className="stack">
      <output>{loaded === null ? t.embedded.loading(name) : t.embedded.downloading(name)}</output>
      <div className="row">
        <progress
          className="grow"
          aria-label={t.embedded.progress}
          value={loaded !== null && total ? loaded : undefined}
          max={total ?? 1}
        />
        {loaded !== null && (
          <span className="muted">{total ? `${t.bytes(loaded)} / ${t.bytes(total)}` : t.bytes(loaded)}</span>
        )}
        <button className="button" onClick={cancel}>
          {t.common.cancel}
        </button>
      </div>
    </div>
  );
}

function Choices() {
  const t = useWords();
  const threads = threadCount();
  const [url, setUrl] = useState("");
  const { data: cached = [], refetch } = useQuery({ queryKey: ["cached models"], queryFn: cachedModels, gcTime: 0 });
  const isCached = (address: string) => cached.some(({ name }) => name === cacheName(address));
  const others = cached.filter(({ name }) => !OFFERED_MODELS.some((model) => cacheName(model.url) === name));
  async function empty(): Promise<void> {
    await stopEmbedded();
    await emptyCache().catch((error: unknown) => embedded.setState({ problem: toProblem(error) }));
    await refetch();
  }
  return (
    <>
      {OFFERED_MODELS.map(({ name, url: address, bytes, hint, work }, index) => (
        <div key={name} className="row">
          <span className="grow">
            <strong>{name}</strong> <span className="muted">{t.embedded.hints[hint]}</span>
            <br />
            {t.embedded.wait(...expectedWait(work, threads))}
          </span>
          <button className={index === 0 ? "button primary" : "button"} onClick={() => void startFromUrl(address)}>
            {isCached(address) ? t.embedded.use : t.embedded.download(t.bytes(bytes))}
          </button>
        </div>
      ))}
      <p className="muted">{t.embedded.waitHint(threads)}</p>
      {others.map((file) => (
        <div key={file.name} className="row">
          <strong className="grow clip">{cachedModelName(file.name)}</strong>
          <button className="button" onClick={() => void startFromCache(file)}>
            {t.embedded.use}
          </button>
        </div>
      ))}
      <hr />
      <Form className="row" onSend={() => void startFromUrl(url.trim())}>
        <input
          className="grow"
          aria-label={t.embedded.url}
          placeholder={t.embedded.url}
          value={url}
          onChange={({ target }) => setUrl(target.value)}
        />
        <button className="button" disabled={url.trim() === ""}>
          {t.embedded.fetch}
        </button>
      </Form>
      <div className="row wrap">
        <FileButton label={t.embedded.file} accept=".gguf" onPick={(files) => void startFromFile(files[0]!)} />
        <span className="grow" />
        {cached.length > 0 && (
          <button className="link quiet" onClick={() => void empty()}>
            {t.embedded.empty(t.bytes(cached.reduce((sum, { size }) => sum + size, 0)))}
          </button>
        )}
      </div>
    </>
  );
}

export function EmbeddedDialog() {
  const t = useWords();
  const { starting, problem } = useEmbedded();
  return (
    <Dialog title={t.embedded.offer} onClose={closeEngineDialog}>
      <div className="row">
        <p className="muted grow">{t.embedded.hint}</p>
        <OfferInstall className="button" />
      </div>
      {!canEmbed() ? <ProblemNote problem={{ code: "cannot-embed" }} /> : starting ? <Starting /> : <Choices />}
      {problem && <ProblemNote problem={problem} />}
    </Dialog>
  );
}
