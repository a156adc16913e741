import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { ConnectedModel } from "../../models/backend.ts";
import { objectIn } from "../../text/json.ts";
import type { AgentConfig } from "../runtime/config.ts";

// The connected model is kept in the state folder, which the sandbox and the file tools do not show.

const storedSchema = z.object({ model: z.string(), address: z.url(), key: z.string().optional() });

function fileIn(state: string): string {
  return join(state, "connected-model.json");
}

/** A damaged file counts as none, so that connecting again mends it. */
export function readConnected(state: string): ConnectedModel | undefined {
  const file = fileIn(state);
  return existsSync(file) ? storedSchema.safeParse(objectIn(readFileSync(file, "utf8"))).data : undefined;
}

/** It is one of the user's settings, so a program that does not ask for those never spends the user's key. */
export function connectedFor({ options, state }: Pick<AgentConfig, "options" | "state">): ConnectedModel | undefined {
  return options.settings ? readConnected(state) : undefined;
}

export async function storeConnected(state: string, connected: ConnectedModel): Promise<void> {
  const { writeAtomic } = await import("../../workspace/files/content/atomic.ts");
  mkdirSync(state, { recursive: true, mode: 0o700 });
  writeAtomic(fileIn(state), JSON.stringify(connected), { mode: 0o600 });
}

export function forgetConnected(state: string): void {
  rmSync(fileIn(state), { force: true });
}
