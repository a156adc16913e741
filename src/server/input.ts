import type { Context } from "hono";
import type * as z from "zod";
import { messageOf, WaymarkError } from "../text/errors.ts";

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
    // The parser quotes the text, which may hold a key.
    throw new WaymarkError("invalid", `The body is not JSON: ${messageOf(error).replace(/, (\.{3})?".*/s, "")}`);
  }
}
