import type { Seen } from "./seen.ts";

/** Why a file was not written: the reply's `form`, a `partial` file, the `same` content again, or a failed `call`. */
export interface GuidedRefusal {
  kind: "form" | "partial" | "same" | "call";
  /** The call's output, or words that follow "The reply". */
  why: string;
}

/** What is stored with a guided move. With no call, no refusal and no question, the file stays as it is. */
export interface GuidedMove {
  path: string;
  /** The file that the move's call replaces. */
  seen?: Seen;
  refusal?: GuidedRefusal;
  /** The model was asked whether the step deletes the file. */
  asked?: boolean;
}

/** How far the present try of a guided attempt has come. */
export interface GuidedTry {
  /** Another model, such as one that the user resumes with, is not guided on this one's account. */
  model: string;
  done: string[];
  /** For the file at hand. */
  refusals: GuidedRefusal[];
  pending?: { call: string; path: string };
  /** Over all tries: the files about whose deletion the model has been asked. */
  asked: string[];
}
