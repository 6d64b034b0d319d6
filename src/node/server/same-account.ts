// Whose a connection on loopback is. Only Linux says.
import { readFileSync } from "node:fs";
import type { Socket } from "node:net";
import { attempt } from "../../core/base/problem";

const [ESTABLISHED, LISTENING] = ["01", "0A"];

/** 127.0.0.1 and a port, as the kernel's tables end them. */
const endpoint = (port = 0): string => `0100007F:${port.toString(16).toUpperCase().padStart(4, "0")}`;

function hasSocket(wantedState: string, from: string, to: string): boolean {
  const rows = ["tcp", "tcp6"].flatMap(
    (table) => attempt(() => readFileSync(`/proc/net/${table}`, "utf8")).value?.split("\n") ?? [],
  );
  return rows.some((row) => {
    const [, local, remote, state, , , , uid] = row.trim().split(/ +/);
    return local?.endsWith(from) && remote?.endsWith(to) && state === wantedState && uid === String(process.getuid?.());
  });
}

/** Whether the system shows the owners of sockets, as judged by our own on this port. */
export const showsOwners = (port: number): boolean => hasSocket(LISTENING, endpoint(port), "");

export const isOwnAccount = ({ remoteAddress, remotePort, localPort }: Socket): boolean =>
  remoteAddress === "127.0.0.1" && hasSocket(ESTABLISHED, endpoint(remotePort), endpoint(localPort));
