import { askModel } from "./ask-model";
import type { Ending, Replied } from "./events";
import { repairRequest } from "./fault-text";
import { invalidates } from "./findings/finding";
import type { RunState } from "./run-state";
import { runCalls } from "./tool-calls";

/** Asks again under the constraint that the tools kept off, then sends a faulty reply back as often as is allowed. */
export async function finishReply(run: RunState, replied: Replied): Promise<Ending> {
  const { settings, schema, language } = run.options.variant;
  let last = replied.setAside ? await askModel(run, replied.step, "constrain") : replied;
  for (let repairs = 0; repairs < settings.repairs && last.findings.some(invalidates); repairs++) {
    // No tool was offered, so these all get an error; a call left without a result would poison the request.
    await runCalls(run, last);
    run.emit({ type: "sent-back", text: repairRequest(last.findings.filter(invalidates), schema !== null, language) });
    last = await askModel(run, replied.step, "repair");
  }
  return { reason: "answered" };
}
