import { writeText } from "tinyclip";
import { formatPlan } from "../../plan/file/format.ts";
import { needPlan } from "../../present/slash-commands.ts";
import type { TranscriptItem } from "../../present/transcript.ts";
import { visibleText } from "../../text/display.ts";
import { refuse, WaymarkError } from "../../text/errors.ts";
import type { Ui } from "../ui.ts";

/** Hidden characters are marked as on screen, since the text may be pasted into a shell. */
export async function copy(ui: Ui, what: string | undefined): Promise<void> {
  const [name, given] = await chosen(ui, what);
  const text = visibleText(given);
  // Over SSH, this machine's clipboard is not the user's.
  const copied =
    !process.env.SSH_CONNECTION &&
    (await writeText(text).then(
      () => true,
      () => false,
    ));
  if (copied) return ui.say(`Copied ${name}.`);
  ui.screen.tui.terminal.write(`\x1b]52;c;${Buffer.from(text).toString("base64")}\x07`);
  ui.say(`Asked your terminal to copy ${name}.`, {
    details: ["If nothing came of it, let programs set the clipboard in its settings, or install wl-copy or xclip."],
  });
}

async function chosen({ thread }: Ui, what: string | undefined): Promise<[name: string, text: string]> {
  if (what === "plan") return ["the plan", formatPlan(needPlan(thread.view.plan))];
  if (what === "report" && thread.id) return ["the report", await (await thread.session()).report()];
  if (what && what !== "report") throw new WaymarkError("invalid", "Write it as /copy [plan|report]");
  const last = thread.items.findLast((item) => saidIn(item));
  return (last && saidIn(last)) ?? refuse("There is nothing to copy yet.");
}

function saidIn(item: TranscriptItem): [name: string, text: string] | undefined {
  if (item.kind === "reply") return ["the last reply", item.text];
  const event = item.kind === "milestone" ? item.event : undefined;
  if (event?.type === "plan") return ["the plan", formatPlan(event.plan)];
  return event?.type === "record" ? ["the last result", event.record.output || event.record.summary] : undefined;
}
