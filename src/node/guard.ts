// Who may talk to the server: only the page that it served, in a browser that has the token.
import { timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";

/** A site that points its own name at 127.0.0.1 would otherwise count as this origin. */
export const isOwnHost = ({ headers }: IncomingMessage): boolean =>
  /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(headers.host ?? "");

export function isOwnPage(request: IncomingMessage, given: unknown, proof: string): boolean {
  const { host, origin = `http://${host}` } = request.headers;
  const [offered, expected] = [Buffer.from(String(given)), Buffer.from(proof)];
  const hasProof = offered.length === expected.length && timingSafeEqual(offered, expected);
  return hasProof && isOwnHost(request) && origin === `http://${host}`;
}
