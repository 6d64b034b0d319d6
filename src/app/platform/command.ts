import { fail, type Attempt } from "../../core/base/problem";
import { TOKEN_HEADER, type Served } from "../../core/lab/share/served";

function servedIn(page: Document | undefined): Served | null {
  const written = page?.querySelector<HTMLMetaElement>('meta[name="etabli"]')?.content;
  return written ? JSON.parse(decodeURIComponent(written)) : null;
}

/** What the `etabli` command wrote into the page, which a link cannot. On a static host there is nothing. */
export const served = servedIn(globalThis.document);

const gone = (restarted: boolean) => fail({ code: "server-gone", restarted });

/** A command that was restarted has another token, which is taken if it serves the same folder. */
async function renewToken(): Promise<void> {
  const page = await fetch("/", { cache: "no-store" }).then(
    (response) => response.text(),
    () => gone(false),
  );
  const now = servedIn(new DOMParser().parseFromString(page, "text/html"));
  if (served && now && now.folder?.path === served.folder?.path) served.token = now.token;
}

export async function askServer<T>(path: string, init: RequestInit = {}): Promise<T> {
  const ask = () =>
    fetch(`/api/${path}`, { ...init, headers: { [TOKEN_HEADER]: served?.token ?? "" } }).catch(() => gone(false));
  const first = await ask();
  const response = first.ok ? first : await renewToken().then(ask);
  const answer: Attempt<T> = response.ok ? await response.json() : gone(true);
  return answer.problem ? fail(answer.problem) : answer.value;
}
