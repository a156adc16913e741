import type { Plan } from "../../plan/plan.ts";
import type { GivenLimits } from "../commands.ts";
import type { Effort } from "../effort.ts";
import type { ChangedFile } from "../events.ts";
import type { RunParameters, SenderOptions } from "../log.ts";

type ProofParameters = Pick<RunParameters, "require" | "check">;

/** What comes with a command from the one who sends it. */
export interface CommandContext {
  /** A set from each of the sender's sources. */
  limits?: GivenLimits[];
  /** The model that the sender's flags name. */
  model?: string;
  /** The effort that they name. */
  effort?: Effort;
  /** Content hashes of the files that a message attaches. */
  seen?: Record<string, string>;
  /** What a message that calls a custom command asks for. */
  meaning?: string;
  warnings?: string[];
  /** What a message's `from` was read as. A document that is no plan has no steps. */
  authored?: Plan;
  /** From the sender's flags or options. They take the place of the session's. */
  proof?: ProofParameters;
  /** From the sender's flags or options: whether the session commits its steps from now on. */
  commit?: boolean;
  /** From the settings. They count only where the session has none, since a step can edit the settings. */
  proofDefaults?: ProofParameters;
  /** Set where workers are to do the work. */
  sender?: SenderOptions;
  /** Whether a finished step's mark may no longer be right. */
  marksOutdated?: boolean;
  /** The files that were written for an undo or a redo. */
  written?: ChangedFile[];
}
