import type { ModelFailure } from "../../engine/ports.ts";
import { figure } from "../../text/text.ts";

/** Thrown where a `ModelFailure` is already known. The port returns it as it is, with no retry. */
export class ModelFailureError extends Error {
  override readonly name = "ModelFailureError";
  readonly failure: ModelFailure;

  constructor(cause: ModelFailure["cause"], message: string, about?: ModelFailure["about"]) {
    super(message);
    this.failure = { kind: "failure", cause, message, about };
  }
}

export function overflow(id: string, window: number): ModelFailureError {
  const size = figure(window);
  return new ModelFailureError(
    "overflow",
    `The prompt does not fit the ${size}-token window of ${id}: attach less, raise --context, or choose a larger model.`,
  );
}
