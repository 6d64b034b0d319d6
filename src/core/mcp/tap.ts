import type { JSONRPCMessage, Transport } from "@modelcontextprotocol/client";

/** Shows `onMessage` each message that passes, once, before the SDK reads it. */
export function tap(
  transport: Transport,
  onMessage: (kind: "sent" | "received", message: JSONRPCMessage) => void,
): void {
  const send = transport.send.bind(transport);
  transport.send = (message, options) => {
    onMessage("sent", message);
    return send(message, options);
  };
  // The SDK chains one handler onto another, so a message may pass here twice.
  const seen = new WeakSet<object>();
  let handler: Transport["onmessage"];
  Object.defineProperty(transport, "onmessage", {
    get: () => handler,
    set(next: Transport["onmessage"]) {
      handler =
        next &&
        ((message, extra) => {
          if (!seen.has(message)) onMessage("received", message);
          seen.add(message);
          next(message, extra);
        });
    },
  });
}
