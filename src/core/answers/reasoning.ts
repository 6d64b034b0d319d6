// Reasoning that a model leaves in its reply.

export const THINKING_START =
  /^\s*(<(think|thinking|thought|reasoning|seed:think)>|\[THINK\]|◁think▷|<\|START_THINKING\|>|(<\|start\|>assistant)?<\|channel\|>analysis|<\|channel>thought)/i;
const THINKING_END =
  /(?<!`)<\/(think|thinking|thought|reasoning|seed:think)>|\[\/THINK\]|◁\/think▷|<\|END_THINKING\|>|<\|channel\|>final<\|message\|>|<\|end\|>(?=<\|start\|>assistant(?!<\|channel\|>final))|<channel\|>/i;

/** Where the answer starts, after any reasoning left in the text. A template may have supplied the opening tag. */
export function answerStart(text: string): number {
  const opens = THINKING_START.test(text);
  const end = THINKING_END.exec(text);
  if (!end) return opens ? text.length : 0;
  const mentionsTag = !opens && text.slice(0, end.index).includes(end[0].replace("/", ""));
  // Tags in the middle of one line are being talked about.
  return mentionsTag && !/^\s*\n/.test(text.slice(end.index + end[0].length)) ? 0 : end.index + end[0].length;
}

/** With those that prompts ask for. A block that is never closed goes to the end. */
const BLOCK =
  /<(think|thinking|thought|reasoning|scratchpad|analysis|reflection|raisonnement|r[ée]flexion)>.*?(?:<\/\1>|$)/gis;

export function withoutReasoning(text: string): string {
  const rest = text.replace(BLOCK, "\n");
  return rest.slice(answerStart(rest)).trim();
}
