import type { Plan } from "../plan.ts";

/** Whose layout a file has. `Markdown` is any other list of steps. */
export type FormatName =
  | "Waymark"
  | "Spec Kit"
  | "Kiro"
  | "OpenSpec"
  | "Cursor"
  | "superpowers"
  | "Claude Code"
  | "Codex ExecPlan"
  | "Task Master"
  | "Markdown";

/** A plan, with what else its file tells. Lines count from 1, and end at `\n`, `\r\n` or `\r`. */
export interface PlanFile {
  plan: Plan;
  /** The hashes that the steps' files had when the plan was saved. */
  hashes: Record<string, string>;
  format: FormatName;
  /** Where the reading is doubtful. Each is a sentence that names its lines, and may quote the file. */
  warnings: string[];
  /** By step id. A step whose status is written nowhere has no entry. */
  places: Map<string, StatusPlace>;
}

/** Where a step's status is written in its author's file. */
export interface StatusPlace {
  /** The line of the step's own box, which is the first box on that line. */
  box?: number;
  /** The lines of the boxes within the step, ticked or not, that say whether its work is done. */
  subtaskBoxes: number[];
  /** The `status` values in YAML or JSON: the step's own, then its sub-tasks'. */
  values: StatusValue[];
}

export interface StatusValue {
  line: number;
  /** Where `text` starts in the decoded line, from 0. */
  column: number;
  /** As written, without quotes. */
  text: string;
  /** This format's word for a completed step. */
  completed: string;
}
