import type { Context } from "hono";
import { HTTPException } from "hono/http-exception";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { PlanError } from "../plan/plan.ts";
import { type ErrorCode, WaymarkError, wordsOf } from "../text/errors.ts";
import { worded } from "../text/messages/index.ts";

const STATUSES: Record<ErrorCode, ContentfulStatusCode> = {
  invalid: 400,
  not_found: 404,
  stale: 409,
  refused: 409,
  conflict: 409,
};

/** Every failure is answered as `{ error: { message, messageCoded?, code?, changes? } }`. */
export function answerFailure(error: Error, c: Context): Response {
  const message = worded("message", wordsOf(error));
  if (error instanceof WaymarkError)
    return c.json({ error: { code: error.code, ...message, changes: error.changes } }, STATUSES[error.code]);
  if (error instanceof PlanError) return c.json({ error: { code: "invalid", ...message } }, STATUSES.invalid);
  return c.json({ error: message }, error instanceof HTTPException ? error.status : 500);
}
