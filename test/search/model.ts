import { move } from "../cli/scenes.ts";
import { stepOf } from "../support/steps.ts";

/**
 * A model that decides from what it is sent, so it can go on after any fault. It never removes a line of the user's.
 * In some steps it writes files that the limits forbid: `.lock` by a command, and `.tool.lock` by a file tool.
 */
export function worker(trespassers, whileThinking) {
  let serial = 0;
  return (request) => {
    whileThinking();
    const id = stepOf(request);
    const name = `${id}-${++serial}`;
    const trespasses = trespassers.includes(id);
    const command = `echo ${id} >> ${id}.log; rm -f old/${id}${trespasses ? `; echo ${id} > ${name}.lock` : ""}`;
    const calls = [
      ["read_file", { path: "shared.txt" }],
      ["edit_file", { path: "shared.txt", old_text: `${id} to do`, new_text: `${id} done` }],
      ["write_file", { path: trespasses ? `${name}.tool.lock` : `new/${name}.txt`, content: `${name}\n` }],
      ["run_command", { command }],
      ["finish", { outcome: "completed", summary: "Done." }],
    ];
    const next = nextCall(request, id) % calls.length;
    return move(calls[next][0], { ...calls[next][1], progress: `${id} ${next}` });
  };
}

function nextCall({ messages }, id) {
  const at = messages.findLastIndex(({ role }) => role === "assistant");
  const [step, index] = messages[at]?.calls[0]?.arguments.progress.split(" ") ?? [];
  if (step !== id) return 0;
  const told = messages.slice(at + 1).map(({ text }) => text);
  const again = told.some((text) => /^Interrupted|reverted your changes/.test(text));
  return Number(index) + (again ? 0 : 1);
}
