import type { Problem } from "../../core/base/problem";
import { isLoopback } from "../../core/engines/address";

/** Enough for a slow engine. A closed port does not wait for it. */
const PATIENCE_MS = 5000;
const PERMISSIONS = ["loopback-network", "local-network-access"];

function ask(url: string, mode: RequestMode): Promise<"answers" | "fails" | "silent"> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  return fetch(url, { mode, signal }).then(
    () => "answers",
    () => (signal.aborted ? "silent" : "fails"),
  );
}

async function isLocalAccessDenied(): Promise<boolean> {
  // A page on this machine needs no permission.
  if (isLoopback(location.href)) return false;
  // Browsers throw on a permission name that they don't know, and TypeScript knows neither.
  const query = (name: string) => navigator.permissions.query({ name } as PermissionDescriptor);
  const states = await Promise.allSettled(PERMISSIONS.map(query));
  return states.find((state) => state.status === "fulfilled")?.value.state === "denied";
}

/** Every failed fetch throws the same error. A request that CORS does not apply to shows whether the server is there. */
export async function explainFailure(address: string, route = "/v1/models"): Promise<Problem> {
  const url = address + route;
  const [plain, cors] = await Promise.all([ask(url, "no-cors"), ask(url, "cors")]);
  if (plain === "answers" && cors === "fails") return { code: "origin-refused", address, origin: location.origin };
  // On this machine, only a port that is open can be silent.
  if (plain === "answers" || (plain === "silent" && isLoopback(address)))
    return { code: "connection-broken", address, detail: "" };
  // Safari alone makes no exception for this machine.
  const isExempt = isLoopback(address) && !navigator.vendor.startsWith("Apple");
  if (location.protocol === "https:" && address.startsWith("http:") && !isExempt)
    return { code: "mixed-content", address };
  // Such a page can never be given the permission. Whether it needs one depends on where its host is.
  if (location.protocol === "http:" && !isLoopback(location.href))
    return { code: "unreachable", address, isOverHttp: true };
  return { code: isLoopback(address) && (await isLocalAccessDenied()) ? "permission-denied" : "unreachable", address };
}
