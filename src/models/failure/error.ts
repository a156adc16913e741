import type { ModelFailure } from "../../engine/ports.ts";
import { english, say, type Words, worded } from "../../text/messages/index.ts";

/** Thrown where a `ModelFailure` is already known. The port returns it as it is, with no retry. */
export class ModelFailureError extends Error {
  override readonly name = "ModelFailureError";
  readonly failure: ModelFailure;

  constructor(cause: ModelFailure["cause"], message: Words, about?: ModelFailure["about"]) {
    super(english(message));
    this.failure = { kind: "failure", cause, ...worded("message", message), about };
  }
}

export function overflow(id: string, window: number): ModelFailureError {
  return new ModelFailureError("overflow", say("model_overflow", { window, model: id }));
}
