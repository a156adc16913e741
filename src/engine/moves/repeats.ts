import { type Lane, stepOf } from "../../session/state.ts";
import { isObject } from "../../text/json.ts";
import { toolsFor } from "../calls/toolbox.ts";
import type { ToolSpec } from "../ports.ts";
import { laneIn, type RunContext } from "../run/context.ts";

const MOST_NAMED = 10;
/** A call that works may be repeated once with reason, as to see whether something has changed. */
const NEEDLESS = 3;

const OTHER_WAYS: Record<string, string> = {
  read_file:
    "Send path alone, relative to the project's root. list_files shows what exists, and write_file makes a new file.",
  edit_file:
    "Read the file, and copy a short old_text from it exactly. Or send the file's whole new content with write_file.",
  write_file: "Do what the result says first. The path is relative to the project's root.",
  run_command: "Unless you are waiting for something, mend the cause that its output names, or use another command.",
  search: "Send a plain word as the pattern, and nothing else.",
};

/** How often the latest call has been made with this result since a file changed or the user spoke. */
export function timesRepeated({ recent }: Lane): number {
  const last = recent.at(-1);
  const alike = recent.filter(({ call, output }) => call.tool === last?.call.tool && output === last.output);
  if (alike.length < 2) return alike.length;
  const args = JSON.stringify(last?.call.args);
  return alike.filter(({ call }) => JSON.stringify(call.args) === args).length;
}

/** What a model that is going round in circles is told with its latest results. */
export function helpWithRepeats(run: RunContext): string | undefined {
  const lane = laneIn(run);
  if (lane.conversation?.messages.at(-1)?.role !== "tool") return undefined;
  // The calls after a reply's first failure were not run, so that failure is the one to speak of.
  const failed = lane.answered.findIndex(({ ok }) => !ok);
  const recent = lane.recent.slice(
    0,
    Math.max(0, lane.recent.length - (failed < 0 ? 0 : lane.answered.length - failed - 1)),
  );
  const last = recent.at(-1);
  if (!last) return undefined;
  const { tool: name } = last.call;
  const { state } = run.log;
  const { mode } = state.view;
  const listed = mode === "agent" ? stepOf(state, lane.attempt?.step)?.files?.slice(0, MOST_NAMED) : undefined;
  const files = listed?.length ? ` The step's files are: ${listed.join(", ")}.` : "";

  if (name === "finish" && last.ok) {
    const again = recent.filter(({ call, ok }) => ok && call.tool === name).length > 1 && lane.attempt?.failure;
    return again
      ? `The check has failed again, and you have changed no file since it last failed. Calling finish changes nothing: mend the cause first.${files}`
      : undefined;
  }
  const times = timesRepeated({ ...lane, recent });
  if (last.ok) {
    const next =
      mode === "agent"
        ? "If the work is done, call finish. If not, make the next change."
        : "Go on with what it told you.";
    return times < NEEDLESS
      ? undefined
      : `You have made this call to ${name} ${times} times, with the same result. ${next}`;
  }
  if (times < 2) return undefined;
  const tool = toolsFor(mode, run).find((offered) => offered.name === name);
  const way = tool && (lane.strikes > 0 ? formOf(tool) : OTHER_WAYS[name]);
  return `This call to ${name} has now failed ${times} times in the same way, so do not send it again as it is. ${way ?? "Do what the result says, or take another way."}${files}`;
}

/** For a call that was wrong in form: the least that the tool takes. */
function formOf({ name, schema: { properties, required } }: ToolSpec): string {
  const fields = (Array.isArray(required) ? required : []).map((field) => {
    const schema = isObject(properties) && properties[field];
    const { enum: choices, type = "value" } = isObject(schema) ? schema : {};
    return `${field} (${Array.isArray(choices) ? choices.join(" or ") : type})`;
  });
  return `Send ${name} one short JSON object with ${["progress", "next_moves", ...fields].join(", ")}. Leave out what you do not need.`;
}
