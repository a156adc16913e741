import type { Agent, AgentOptions, Plan } from "waymark";

/** Makes a trial's agent, on the model under test. */
export type MakeAgent = (options?: AgentOptions) => Agent;

export interface Task {
  name: string;
  suite: "coding" | "crm" | `small-${string}`;
  /** The reference plan. Its `task` is all that a model is told when it plans for itself. */
  plan: Plan;
  /** Why this machine cannot run the task; `undefined` where it can. */
  whyNot(): Promise<string | undefined>;
  /** Sets the task up afresh. `folder` is empty, and is removed after the trial. */
  open(makeAgent: MakeAgent, folder: string): Promise<Arena>;
}

/** One trial's agent, and the judge of the state that it has reached. */
export interface Arena {
  agent: Agent;
  /** What is wrong with the work of one step of the reference plan, or with the whole task. */
  faults(step?: string): Promise<string[]>;
  /** The files that differ from the start although the task forbids it. */
  brokenLimits(): string[];
  close(): Promise<void>;
}
