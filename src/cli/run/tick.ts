import type { Session } from "../../agent/api.ts";
import { WaymarkError } from "../../text/errors.ts";
import type { Context } from "../context.ts";
import { isSameFile } from "../input.ts";
import { showCommand } from "./show-command.ts";

/** Carries out `--tick` or `--no-tick`. Steps that are already finished are ticked at once, even if no run follows. */
export async function setTicking(session: Session, context: Context, file?: string): Promise<void> {
  const { tick, out } = context.flags;
  const { plan } = await session.view();
  if (isSameFile(out, plan?.source) || (tick && isSameFile(out, file)))
    throw new WaymarkError("invalid", "--out would replace the author's own file. Name another, or use only --tick.");
  if (tick !== undefined) await showCommand(session, { type: "tick", on: tick }, context, () => []);
}
