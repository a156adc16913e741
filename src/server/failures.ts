import type { Context } from "hono";
import { HTTPException } from "hono/http-exception";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import type * as z from "zod";
import { PlanError } from "../plan/plan.ts";
import { type ErrorCode, messageOf, WaymarkError } from "../session/errors.ts";

const STATUSES: Record<ErrorCode, ContentfulStatusCode> = {
  invalid: 400,
  not_found: 404,
  stale: 409,
  refused: 409,
  conflict: 409,
};

/** Every failure is answered as `{ error: { message, code?, changes? } }`. */
export function answerFailure(error: Error, c: Context): Response {
  const { message } = error;
  if (error instanceof WaymarkError)
    return c.json({ error: { code: error.code, message, changes: error.changes } }, STATUSES[error.code]);
  if (error instanceof PlanError) return c.json({ error: { code: "invalid", message } }, STATUSES.invalid);
  return c.json({ error: { message } }, error instanceof HTTPException ? error.status : 500);
}

export function checked<Schema extends z.ZodType>(schema: Schema, value: unknown): z.infer<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const causes = result.error.issues.slice(0, 3).map(({ path, message }) => `${path.join(".") || "body"}: ${message}`);
  throw new WaymarkError("invalid", causes.join("; "));
}

/** The request's JSON, checked. An empty body counts as `{}`. */
export async function bodyOf<Schema extends z.ZodType>(c: Context, schema: Schema): Promise<z.infer<Schema>> {
  return checked(schema, parseJson((await c.req.text()) || "{}"));
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new WaymarkError("invalid", `The body is not JSON: ${messageOf(error)}`);
  }
}
