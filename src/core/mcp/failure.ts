// Why a server failed. The SDK says only that the connection closed.
import { SdkError, SdkErrorCode, SdkHttpError } from "@modelcontextprotocol/client";
import { ProblemError, type Problem } from "../base/problem";
import { errorText, shorten } from "../base/text";
import type { Platform } from "./platform";
import type { ProcessTransport } from "./process-transport";

export interface Evidence {
  server: string;
  seconds: number;
  redact: (text: string) => string;
  process?: ProcessTransport;
  /** `lastStatus` is null if the last request got no response at all. */
  http?: {
    url: string;
    written: string;
    lastStatus: number | null;
    cause: string;
    refusesOrigin: Platform["refusesOrigin"];
  };
}

export async function failureOf(
  error: unknown,
  { server, seconds, redact, process, http }: Evidence,
): Promise<Problem> {
  const end = process?.end;
  const noise = process?.noise ?? "";
  const stderr = process?.stderrTail.trim() ?? "";
  if (error instanceof ProblemError) return error.problem;
  if (end?.type === "failed") return JSON.parse(redact(JSON.stringify(end.problem)));
  if (process?.isGarbled) return { code: "server-noise", server, noise };
  if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout)
    return noise ? { code: "server-noise", server, noise } : { code: "server-silent", server, seconds, stderr };
  if (end) {
    const lacksNode = end.code === 127 && /\bnode\b/.test(stderr);
    return {
      code: "server-exited",
      server,
      status: String(end.signal ?? end.code),
      stderr: stderr || noise,
      lacksNode,
    };
  }
  const detail = shorten(redact(errorText(error)), 400);
  if (http?.lastStatus === null) {
    const isThere = await http.refusesOrigin?.(http.url);
    const { written: address, cause } = http;
    return isThere ? { code: "server-cors", server, address } : { code: "server-unreachable", server, address, cause };
  }
  const status = error instanceof SdkHttpError ? error.status : (http?.lastStatus ?? 0);
  return status >= 300 ? { code: "server-status", server, status, detail } : { code: "server-failed", server, detail };
}
