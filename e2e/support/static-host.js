import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import sirv from "sirv";

/**
 * dist/ under a sub-path of a plain host. `release` makes it pass for another version, `intercept` answers in place of a
 * file if it returns something, and `extra` answers other paths.
 */
export async function staticHost(extra = (_, response) => response.writeHead(404).end()) {
  const files = sirv("dist");
  const host = { release: "", requests: [] };
  const server = createServer((request, response) => {
    host.requests.push(request.url);
    if (!request.url.startsWith("/course/etabli/")) return extra(request, response);
    request.url = request.url.slice("/course/etabli".length);
    if (host.intercept?.(request, response)) return;
    if (request.url !== "/service-worker.js") return files(request, response);
    const source = readFileSync("dist/service-worker.js", "utf8").replace('"revision":"', `$&${host.release}`);
    return response.writeHead(200, { "content-type": "text/javascript" }).end(source);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  host.origin = `http://127.0.0.1:${server.address().port}`;
  return Object.assign(host, {
    url: `${host.origin}/course/etabli/`,
    close: () => server.close().closeAllConnections(),
  });
}
