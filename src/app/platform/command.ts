// The `etabli` command that serves this page, if one does and this browser has its token.
import { attempt, fail, type Attempt } from "../../core/base/problem";
import { PROOF_HEADER, TOKEN_FRAGMENT, type Served } from "../../core/exchange/served";

const TOKEN_KEY = "etabli.token";

const challengeIn = (page: Document | undefined): string | undefined =>
  page?.querySelector<HTMLMetaElement>('meta[name="etabli"]')?.content;

/** False on a static host. */
export const isFromCommand = challengeIn(globalThis.document) !== undefined;

/** Known before the first lab opens. Null on a static host, and without the token. */
export let served: (Served & { token: string; proof: string }) | null = null;

const gone = (restarted: boolean) => fail({ code: "server-gone", restarted });

async function sign(token: string, challenge: string): Promise<string> {
  const [raw, text] = [new TextEncoder().encode(token), new TextEncoder().encode(challenge)];
  const key = await crypto.subtle.importKey("raw", raw, { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const bytes = new Uint8Array(await crypto.subtle.sign("HMAC", key, text));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Null if the command does not take this token. */
async function signIn(token: string, page: Document): Promise<typeof served> {
  const proof = await sign(token, challengeIn(page) ?? "");
  const response = await fetch("/api/served", { headers: { [PROOF_HEADER]: proof } });
  return response.ok ? { ...(await response.json()), token, proof } : null;
}

/** Users are told to add `?lab=URL` to the page's address, so something may follow the token. */
const tokenInAddress = (): string | null => new RegExp(`^${TOKEN_FRAGMENT}(\\w*)`).exec(location.hash)?.[1] ?? null;

export const cameWithToken = tokenInAddress() !== null;

/** The token moves from the address, which a class can read on a projector, into the browser's storage. */
export async function connectToCommand(): Promise<void> {
  if (!isFromCommand) return;
  // An address that differs only by its fragment does not load the page again.
  addEventListener("hashchange", () => tokenInAddress() !== null && location.reload());
  const given = tokenInAddress();
  for (const token of [given, attempt(() => localStorage.getItem(TOKEN_KEY)).value])
    if (token) served ??= await signIn(token, document).catch(() => null);
  const isKept = !attempt(() => served && localStorage.setItem(TOKEN_KEY, served.token)).problem;
  // Where it cannot be stored, a reload needs it in the address.
  if (given !== null && isKept) history.replaceState(null, "", location.href.replace(TOKEN_FRAGMENT + given, ""));
}

/** A command that was restarted has another challenge, which is answered if it serves the same folder. */
export async function reconnect(): Promise<void> {
  if (!served) return;
  const { token, folder } = served;
  const now = await fetch("/", { cache: "no-store" })
    .then(async (response) => signIn(token, new DOMParser().parseFromString(await response.text(), "text/html")))
    .catch(() => gone(false));
  if (now && now.folder?.path === folder?.path) served = now;
}

export async function askServer<T>(path: string, init: RequestInit = {}): Promise<T> {
  const ask = () =>
    fetch(`/api/${path}`, { ...init, headers: { [PROOF_HEADER]: served?.proof ?? "" } }).catch(() => gone(false));
  const first = await ask();
  const response = first.ok ? first : await reconnect().then(ask);
  const answer: Attempt<T> = response.ok ? await response.json() : gone(true);
  return answer.problem ? fail(answer.problem) : answer.value;
}
