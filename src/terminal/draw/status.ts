import { homedir } from "node:os";
import { sep } from "node:path";
import { visibleWidth } from "@earendil-works/pi-tui";
import { spinnerAt } from "../../present/spinner.ts";
import { liveUsage } from "../../present/usage.ts";
import { MODES } from "../../present/wording.ts";
import type { AgentEvent } from "../../session/events.ts";
import type { SessionView } from "../../session/view.ts";
import { beside, cut, indent, oneLine, wrap } from "./lines.ts";
import { drawLookAhead } from "./plan.ts";
import { accent, bold, dim, MODE_PAINT } from "./style.ts";

const DOING = { chat: "Answering", plan: "Planning", agent: "Working" };

/** The line that says that a run is under way, and for how long. */
export class Activity {
  private since = Date.now();
  private slowWork?: string;

  take(event: AgentEvent): void {
    if (event.type === "run_started") this.since = event.at;
    if (event.type !== "status") this.slowWork = undefined;
    else
      this.slowWork =
        event.text + (event.fraction === undefined || event.checks ? "" : ` ${Math.floor(event.fraction * 100)}%`);
  }

  draw(view: SessionView, width: number): string[] {
    const elapsed = Math.max(0, Date.now() - this.since);
    const spinner = accent(spinnerAt(elapsed));
    const ahead = view.lookAhead.find(({ step }) => !step);
    return [
      beside(
        `${spinner} ${view.verifying ? "Verifying" : DOING[view.mode]}`,
        dim(`(${duration(elapsed)} · esc to interrupt)`),
        width,
      ),
      ...indent(this.slowWork ? wrap(this.slowWork, width - 2) : []),
      ...indent(ahead ? drawLookAhead(ahead, width - 2) : []),
    ];
  }
}

function duration(milliseconds: number): string {
  const seconds = Math.floor(milliseconds / 1000);
  return seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
}

export function drawWelcome(project: string, width: number): string[] {
  const home = homedir() + sep;
  const place = project.startsWith(home) ? `~${sep}${project.slice(home.length)}` : project;
  return [
    cut(`${bold("Waymark")} ${dim(oneLine(place))}`, width),
    ...wrap("Describe a task to get a plan. Nothing changes until you start it.", width, dim),
  ];
}

export function placeholder({ mode, plan, running, verifying, requests }: SessionView): string {
  if (requests.length > 0 || verifying) return "";
  if (running) return "Send a message to steer the run";
  if (mode === "chat") return "Ask a question";
  if (mode === "plan") return plan?.status === "ready" ? "Say what to change, or /implement" : "Describe a task";
  if (plan?.status === "ready") return "Any message starts the plan";
  if (plan?.steps.some(({ status }) => status === "failed")) return "Say what to try, or /retry, or /skip";
  return plan?.status === "stopped" ? "Send a message, or /resume" : "Say what to do";
}

/** The mode on the left and the model on the right. What does not fit is left out, least useful first. */
export function drawFooter(view: SessionView, model: string | undefined, width: number): string {
  const name = `  ${MODE_PAINT[view.mode](bold(MODES[view.mode].name))}`;
  const shown = oneLine(model ?? "");
  const figures = liveUsage(view).join(" · ");
  const all = [shown, figures].filter(Boolean).join(" · ");
  const layouts = [
    [`${name} ${dim("shift+tab to switch · /help")}`, all],
    [`${name} ${dim("shift+tab")}`, all],
    [name, all],
    [`${name} ${dim("shift+tab")}`, figures || shown],
    [name, figures || shown],
  ];
  for (const [left = "", right = ""] of layouts) {
    const gap = width - visibleWidth(left) - visibleWidth(right);
    if (gap >= 2) return left + " ".repeat(gap) + dim(right);
  }
  return `${name}  ${dim(shown)}`;
}
