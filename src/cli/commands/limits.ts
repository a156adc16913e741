import type { Session } from "../../agent/api.ts";
import { describeLimits } from "../../plan/limits/limits.ts";
import { WaymarkError } from "../../text/errors.ts";
import { findSession, withAgent } from "../context.ts";
import { print, printJson, tell } from "../output/print.ts";
import type { Handler } from "./handler.ts";

export const limits: Handler = async ([verb, ...words], flags) => {
  if (verb !== undefined && (verb !== "lift" || words.length === 0))
    throw new WaymarkError("invalid", "Use waymark limits, or waymark limits lift LIMIT.");
  return withAgent(flags, async (context) => {
    const session = await findSession(context, "This project has no sessions yet.");
    const limit = words.join(" ");
    if (limit) await session.send({ type: "lift", limit });
    if (limit && !flags.json) print(`Lifted ${limit} in session ${session.id}.`);
    if (flags.json) printJson({ type: "limits", session: session.id, limits: await session.limits() });
    else await list(session);
    return 0;
  });
};

async function list(session: Session): Promise<void> {
  const lines = [...new Set((await session.limits()).flatMap(describeLimits))];
  if (lines.length === 0) return tell(`Session ${session.id} has no limits.`);
  print(...lines);
  tell(`All of these hold in session ${session.id}. To lift one: waymark limits lift GLOB-OR-COMMAND`);
}
