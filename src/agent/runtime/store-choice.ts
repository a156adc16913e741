import { join, resolve } from "node:path";
import * as z from "zod";
import type { AgentStore } from "../../store/common.ts";
import { IN_MEMORY, openStore } from "../../store/index.ts";
import { isUrl } from "../../store/postgres/address.ts";
import { openPostgresStore } from "../../store/postgres/index.ts";
import { WaymarkError } from "../../text/errors.ts";
import { worktreesOf } from "../../workspace/worktrees.ts";
import type { AgentOptions } from "../api.ts";
import { followRename, type KeptProject } from "../moved-project.ts";

/** A database would store two keys that differ only in such characters as one. */
export const keySchema = z
  .string()
  .refine((key) => !key.includes("\0") && !/\p{Surrogate}/u.test(key), "must have no NUL and no lone surrogate");

/** Opens the store that the options name. `kept` is set where its key is the project's path, which may move. */
export function openAgentStore(
  options: AgentOptions,
  root: string | undefined,
  state: string,
): { store: AgentStore; kept?: KeptProject } {
  const place = options.store ?? (root ? join(state, "waymark.db") : "memory");
  const key = options.key ?? root ?? "";
  const onWorkers = options.runOn === "workers";
  const problem = onWorkers && whyNoWorkers(options, place);
  if (problem) throw new WaymarkError("invalid", `Wrong option: runOn: "workers" ${problem}.`);
  if (isUrl(place)) return { store: openPostgresStore(place, key, onWorkers) };

  const path = place === "memory" || place === IN_MEMORY ? IN_MEMORY : resolve(place);
  if (root === undefined || options.key !== undefined) return { store: openStore(path, key, Date.now) };
  const store = openStore(path, key, Date.now, worktreesOf(root));
  const kept = { root, state, keys: store.keys };
  followRename(kept);
  return { store, kept };
}

function whyNoWorkers({ project, buffers }: AgentOptions, place: string): string | undefined {
  if (project !== undefined) return "cannot have a project, whose files and snapshots are on one machine";
  if (buffers) return "cannot have buffers, which are functions of this process";
  return isUrl(place) ? undefined : 'needs store: "postgres://…"';
}
