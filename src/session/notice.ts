import { type Words, worded } from "../text/messages/index.ts";
import type { NewEvent } from "./log.ts";

export function notice(level: "info" | "warning", text: Words, step?: string): NewEvent {
  return { type: "notice", level, ...worded("text", text), ...(step && { step }) };
}
