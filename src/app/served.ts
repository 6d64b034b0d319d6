import { fail, type Attempt } from "../core/problem";
import { TOKEN_HEADER, type Served } from "../core/served";

const written = document.querySelector<HTMLMetaElement>('meta[name="etabli"]')?.content;

/** What the `etabli` command wrote into the page, which a link cannot. On a static host there is nothing. */
export const served: Served | null = written ? JSON.parse(decodeURIComponent(written)) : null;

export async function askServer<T>(path: string, init: RequestInit = {}): Promise<T> {
  const response = await fetch(`/api/${path}`, { ...init, headers: { [TOKEN_HEADER]: served?.token ?? "" } }).catch(
    () => fail({ code: "server-gone", restarted: false }),
  );
  if (!response.ok) fail({ code: "server-gone", restarted: true });
  const answer: Attempt<T> = await response.json();
  return answer.problem ? fail(answer.problem) : answer.value;
}
