import type { Agent, Session } from "../../agent/api.ts";
import { isFinished } from "../../plan/plan.ts";
import { describeRule } from "../../present/wording.ts";
import type { SessionSummary } from "../../session/summary.ts";
import { drawPanel } from "../draw/plan.ts";
import type { Ui } from "../ui.ts";
import { offerStart } from "./plan.ts";

const REMEMBERED_SESSIONS = 3;

const TIME_UNITS = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
] as const;

/** What the user wrote in the latest sessions, oldest first, for the input's history. */
export async function* recentMessages(agent: Agent, sessions: SessionSummary[]): AsyncGenerator<string> {
  for (const { id } of sessions.slice(0, REMEMBERED_SESSIONS).reverse()) {
    const session = await agent.openSession(id);
    for await (const event of session.events({ follow: false })) if (event.type === "message") yield event.text;
  }
}

/** Offers the project's latest plan, unless it is complete. Typing a task dismisses the offer. */
export async function offerUnfinished(ui: Ui, sessions: SessionSummary[]): Promise<void> {
  const latest = sessions.find((summary) => summary.plan);
  if (!latest || latest.plan?.status === "completed") return;
  const session = await ui.agent.openSession(latest.id);
  const { plan } = await session.view();
  if (!plan) return;
  const next = plan.steps.findIndex((step) => !isFinished(step)) + 1;
  const goOn = { label: `Go on at step ${next}`, pick: () => ui.open(session).then(() => resume(ui)) };
  const open = {
    label: plan.status === "stopped" ? "Open it without going on" : "Open it",
    pick: () => enter(ui, session),
  };
  ui.offer({
    title: "There is an unfinished plan here.",
    body: (width) => [...drawPanel(plan, { width, rows: 8 }), ""],
    items: [...(plan.status === "stopped" ? [goOn] : []), open, { label: "Start something new" }],
    hint: "↑↓ choose · enter confirm · or type a new task",
  });
}

/** Resuming does not leave Plan mode, so in that mode the user is offered to start the stopped plan instead. */
export async function resume(ui: Ui): Promise<void> {
  const { plan, mode } = ui.thread.view;
  if (plan?.status === "stopped" && mode !== "agent") offerStart(ui);
  else await ui.thread.send({ type: "resume" });
}

export async function enter(ui: Ui, session: Session): Promise<void> {
  await ui.open(session);
  const { plan, running, requests } = ui.thread.view;
  if (plan?.status === "ready" && !running && requests.length === 0) offerStart(ui);
}

export async function offerSessions(ui: Ui): Promise<void> {
  const others = (await ui.agent.sessions()).filter(({ id, title }) => title && id !== ui.thread.id);
  if (others.length === 0) return ui.say("There is no other session in this project.");
  const items = others.map((summary) => ({
    label: summary.title,
    remark: remarkOn(summary),
    pick: async () => enter(ui, await ui.agent.openSession(summary.id)),
  }));
  ui.offer({ title: "Open a session", items });
}

function remarkOn({ plan, running, updated }: SessionSummary): string {
  return [plan && `${plan.finished} of ${plan.steps}`, running ? "running" : ago(updated)].filter(Boolean).join(" · ");
}

function ago(time: number): string {
  const elapsed = Date.now() - time;
  const [unit, length] = TIME_UNITS.find(([, size]) => elapsed >= size) ?? [];
  return unit ? new Intl.RelativeTimeFormat("en").format(-Math.floor(elapsed / length), unit) : "just now";
}

export async function switchModel(ui: Ui, model: string): Promise<void> {
  await ui.thread.send({ type: "model", model });
  ui.say(`This session now uses ${model}.`);
}

export async function offerModels(ui: Ui): Promise<void> {
  const { current, available } = await ui.agent.models();
  const used = ui.thread.view.model ?? current;
  const items = [...new Set([used, ...available])].map((model) => ({
    label: model,
    remark: model === used ? "in use" : undefined,
    pick: () => switchModel(ui, model),
  }));
  ui.offer({ title: "Choose a model", items: [...items, { label: "Another…", pick: () => ui.type("/model ") }] });
}

export async function remember(ui: Ui, text: string): Promise<void> {
  ui.say(`New rule: ${describeRule(await ui.agent.rules.add(text))}`);
}

export async function offerRules(ui: Ui): Promise<void> {
  const items = (await ui.agent.rules.list()).map((rule) => {
    const remove = async (): Promise<void> => {
      await ui.agent.rules.remove(rule.id);
      ui.say(`Removed the rule: ${describeRule(rule)}`);
    };
    const choices = [{ label: "Keep it" }, { label: "Remove it", pick: remove }];
    return { label: describeRule(rule), pick: () => ui.offer({ title: describeRule(rule), items: choices }) };
  });
  const add = { label: "Add a rule…", pick: () => ui.type("/remember ") };
  ui.offer({ title: items.length > 0 ? "This project's rules" : "This project has no rules.", items: [...items, add] });
}
