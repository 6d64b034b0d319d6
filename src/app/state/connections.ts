import { persist } from "zustand/middleware";
import { createStore } from "zustand/vanilla";
import type { Api } from "../../core/base/chat";
import { attempt } from "../../core/base/problem";
import { freeName } from "../../core/base/text";
import { LOCAL_ENGINES, parseAddress } from "../../core/engines/address";
import { DEFAULT_TIMEOUT_SECONDS } from "../../core/engines/connection";
import { notify } from "./notices";
import { settingsStorage } from "./preferences";
import { currentWords } from "./words";

/** Kept in this browser, apart from the labs, which know a connection only by its name. */
export interface SavedConnection {
  name: string;
  address: string;
  api: Api | null;
  key: string;
  model: string | null;
}

export interface Connections {
  connections: SavedConnection[];
  /** `null` takes the first that answers. */
  chosen: string | null;
  timeoutSeconds: number;
}

const UNSET = { api: null, key: "", model: null };

const sameServer = (a: string, b: string): boolean =>
  attempt(() => parseAddress(a).openai === parseAddress(b).openai).value ?? false;

/** Version 1 did not know llama-server's port of today. */
function withNewPort(kept: Connections): Connections {
  const added = { ...LOCAL_ENGINES[2], ...UNSET };
  const isKnown = kept.connections.some(
    ({ name, address }) => name === added.name || sameServer(address, added.address),
  );
  return isKnown ? kept : { ...kept, connections: [...kept.connections, added] };
}

export const connecting = createStore<Connections>()(
  persist(
    (): Connections => ({
      connections: LOCAL_ENGINES.map((engine) => ({ ...engine, ...UNSET })),
      chosen: null,
      timeoutSeconds: DEFAULT_TIMEOUT_SECONDS,
    }),
    {
      name: "etabli.engines",
      version: 2,
      storage: settingsStorage(),
      migrate: (kept) => withNewPort(kept as Connections),
    },
  ),
);

export function changeConnection(name: string, change: Partial<SavedConnection>): void {
  connecting.setState(({ connections }) => ({
    connections: connections.map((connection) =>
      connection.name === name ? { ...connection, ...change } : connection,
    ),
    chosen: change.name ?? name,
  }));
}

export function removeConnection(name: string): void {
  const before = connecting.getState();
  const without = () => connecting.getState().connections.filter((other) => other.name !== name);
  const place = before.connections.findIndex((each) => each.name === name);
  connecting.setState({ connections: without(), chosen: null });
  notify({
    text: currentWords().notices.deleted(name),
    undo: () =>
      connecting.setState({
        connections: without().toSpliced(place, 0, before.connections[place]!),
        chosen: before.chosen,
      }),
  });
}

/** Takes the list that another tab has stored. Each tab keeps its own choice among them. */
export function adoptConnections(stored: string | null): void {
  const connections: SavedConnection[] | undefined = attempt(() => JSON.parse(stored ?? "").state.connections).value;
  if (connections && JSON.stringify(connections) !== JSON.stringify(connecting.getState().connections))
    connecting.setState({ connections });
}

/** Chooses the connection to this address, adding it if it is new. Throws if it is no address. */
export function connectTo(address: string): void {
  const { connections } = connecting.getState();
  const { root } = parseAddress(address);
  const known = connections.find((other) => sameServer(other.address, address));
  if (known) return changeConnection(known.name, {});
  // With no colon, since a lab refuses an engine's name that looks like an address.
  const name = freeName(new URL(root).host.replace(/:/g, "-"), (taken) =>
    connections.some((other) => other.name === taken),
  );
  connecting.setState({ connections: [...connections, { name, address: address.trim(), ...UNSET }], chosen: name });
}
