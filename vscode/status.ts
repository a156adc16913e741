import { commands, StatusBarAlignment, ThemeColor, window } from "vscode";
import type { SessionSummary } from "../src/session/summary.ts";
import type { Server } from "./server.ts";
import { keyOf, type Servers } from "./servers.ts";

/** Other processes run sessions too, so the list is asked for this often. */
const REFRESH_MS = 2000;

interface Shown {
  server: Server;
  session: SessionSummary;
}

/** The status bar's item: a server that has stopped, else the session that is running, else the latest. */
export class Status {
  readonly #item = window.createStatusBarItem("progress", StatusBarAlignment.Left);
  #timer: NodeJS.Timeout | undefined;
  #round = 0;
  /** The command of a click, with its arguments. Given to the item, those would be void from its next redrawing. */
  #action: [command: string, ...args: unknown[]] = ["waymark.showSession"];

  constructor(private readonly servers: Servers) {
    this.#item.name = "Waymark";
    this.#item.command = "waymark.statusClicked";
    servers.onChange(() => this.refresh());
  }

  async refresh(): Promise<void> {
    const round = ++this.#round;
    clearTimeout(this.#timer);
    const { all } = this.servers;
    const sessions = (await Promise.all(all.map(sessionsOf))).flat();
    if (round !== this.#round) return;
    if (all.length === 0) return this.#item.hide();
    const failed = all.find(({ failure }) => failure);
    if (failed) this.#drawFailure(failed);
    else this.#draw(sessions.sort(byUrgency)[0]);
    this.#item.show();
    this.#timer = setTimeout(() => this.refresh(), REFRESH_MS);
  }

  clicked(): Thenable<unknown> {
    return commands.executeCommand(...this.#action);
  }

  dispose(): void {
    this.#round++;
    clearTimeout(this.#timer);
    this.#item.dispose();
  }

  #drawFailure({ failure, folder }: Server): void {
    this.#item.text = "$(error) Waymark has stopped";
    this.#item.tooltip = `${failure} Click to restart it.`;
    this.#item.backgroundColor = new ThemeColor("statusBarItem.errorBackground");
    this.#action = ["waymark.restart", keyOf(folder)];
  }

  #draw(shown: Shown | undefined): void {
    const session = shown?.session;
    this.#item.text = textOf(session);
    this.#item.tooltip = session?.title;
    this.#item.backgroundColor = session?.waiting ? new ThemeColor("statusBarItem.warningBackground") : undefined;
    this.#action = ["waymark.showSession", shown && keyOf(shown.server.folder), session?.id];
  }
}

async function sessionsOf(server: Server): Promise<Shown[]> {
  // The panel shows why a list cannot be had.
  const sessions = await server.get<SessionSummary[]>("/api/sessions").catch(() => []);
  return sessions.map((session) => ({ server, session }));
}

function byUrgency({ session: a }: Shown, { session: b }: Shown): number {
  const urgency = ({ running, waiting }: SessionSummary): number => (running ? 1 + Number(waiting) : 0);
  return urgency(b) - urgency(a) || b.updated - a.updated;
}

function textOf(session: SessionSummary | undefined): string {
  const plan = session?.plan;
  const progress = plan && plan.status !== "ready" ? ` ${plan.finished}/${plan.steps}` : "";
  if (session?.waiting) return `$(bell) Waymark${progress} needs you`;
  if (session?.running) return `$(loading~spin) Waymark${progress}`;
  if (plan?.status === "ready") return "$(milestone) Waymark plan ready";
  if (plan?.status === "completed") return `$(check) Waymark${progress}`;
  return plan ? `$(debug-pause) Waymark${progress} stopped` : "$(milestone) Waymark";
}
