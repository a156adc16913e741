import { spawnSync } from "node:child_process";
import type { AgentOptions } from "../agent/api.ts";
import { WaymarkError } from "../text/errors.ts";
import { say } from "../text/messages/index.ts";
import type { Project } from "./routes.ts";

/** Holds the scripted tour: a second agent, in a copy of the sample project. */
export class Tour {
  #open?: Project;

  constructor(private readonly env: AgentOptions["env"]) {}

  /** Starts a tour in a fresh copy, and closes the previous tour. */
  async start(): Promise<void> {
    // An editor runs Waymark on a Node of its own, so the machine may have none.
    if (spawnSync("node", ["--version"], { env: this.env }).error)
      throw new WaymarkError("invalid", say("tour_needs_node"));
    const { openTour } = await import("../tour/tour.ts");
    await this.#replace(await openTour({ attended: true, env: this.env }));
  }

  current(): Project {
    if (!this.#open) throw new WaymarkError("not_found", say("tour_ended"));
    return this.#open;
  }

  close(): Promise<void> {
    return this.#replace(undefined);
  }

  async #replace(next: Project | undefined): Promise<void> {
    const last = this.#open;
    this.#open = next;
    await last?.agent.close();
  }
}
