// Puts tool calls together from the pieces of a stream. Servers differ in what marks the start of the next one.
import type { ToolCall } from "../base/chat";
import { asText, closingOffset, own, plain, type Json, type JsonObject } from "../base/json";

const isWhole = ({ arguments: text }: ToolCall): boolean => closingOffset(text, 0) !== -1;

/**
 * At the same index, a piece with a name may start another call. But some servers repeat the name with each piece, so
 * the same name starts one only with a new id, or once the arguments before it are whole.
 */
function startsAnother(call: ToolCall, id: string, name: string, text: string): boolean {
  if (!name || !call.name) return false;
  if (id && call.id && id !== call.id) return true;
  // An empty piece after the last may still carry the call's own id and name.
  return name !== call.name || (isWhole(call) && (text !== "" || id === ""));
}

/** Adds each piece to `calls`, and gives the text that shows it. */
export function callAssembler(calls: ToolCall[]): (piece: JsonObject) => string {
  const byIndex = new Map<Json | undefined, ToolCall>();
  return ({ index, id, function: part, extra_content: extra }) => {
    const [name, text] = [asText(own(part, "name")), plain(own(part, "arguments") ?? "")];
    let call = byIndex.get(index);
    if (!call || startsAnother(call, asText(id), name, text)) {
      byIndex.set(index, (call = { id: "", name: "", arguments: "" }));
      calls.push(call);
    }
    const opening = name && !call.name ? `${calls.length > 1 ? "\n" : ""}${name} ` : "";
    call.id ||= asText(id);
    call.name ||= name;
    call.arguments += text;
    if (extra) call.handBack = { extra_content: extra };
    return opening + text;
  };
}
