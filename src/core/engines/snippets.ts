// A request as code to run elsewhere. The body is the very text that was sent, and the key is only ever named.
import type { Exchange } from "./engine";

export type SentRequest = Pick<Exchange, "url" | "request" | "hasKey">;

const shellQuoted = (text: string): string => `'${text.replaceAll("'", String.raw`'\''`)}'`;

export function asCurl({ url, request, hasKey }: SentRequest): string {
  return [
    `curl --no-buffer --globoff ${shellQuoted(url)}`,
    "--header 'content-type: application/json'",
    ...(hasKey ? ['--header "authorization: Bearer $ETABLI_API_KEY"'] : []),
    `--data-raw ${shellQuoted(request)}`,
  ].join(" \\\n  ");
}

/** A JSON string is also a Python string. */
export function asPython({ url, request, hasKey }: SentRequest): string {
  const key = hasKey ? ', "authorization": "Bearer " + os.environ["ETABLI_API_KEY"]' : "";
  return `${hasKey ? "import os\n" : ""}import urllib.request

body = ${JSON.stringify(request)}
headers = {"content-type": "application/json"${key}}
request = urllib.request.Request(${JSON.stringify(url)}, body.encode(), headers)
with urllib.request.urlopen(request) as response:
    for line in response:
        print(line.decode(), end="")
`;
}
