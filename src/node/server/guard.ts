// Who may talk to the server: only the page that it served, in a browser that has the token.
import { timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";

/** A site that points its own name at 127.0.0.1 would otherwise count as this origin. */
export const isOwnHost = ({ headers }: IncomingMessage): boolean =>
  /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(headers.host ?? "");

export function isSameSecret(given: unknown, secret: string): boolean {
  const [offered, expected] = [Buffer.from(String(given)), Buffer.from(secret)];
  return offered.length === expected.length && timingSafeEqual(offered, expected);
}

export function isOwnPage(request: IncomingMessage, given: unknown, proof: string): boolean {
  const { host, origin = `http://${host}` } = request.headers;
  return isSameSecret(given, proof) && isOwnHost(request) && origin === `http://${host}`;
}
