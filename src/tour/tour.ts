import { existsSync } from "node:fs";
import { cp, mkdtemp, realpath } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createAgent } from "../agent/agent.ts";
import type { Agent, AgentOptions } from "../agent/api.ts";
import { scriptedModel } from "../models/scripted/model.ts";
import { tourReply } from "./script.ts";
import { TOUR_TASK } from "./steps.ts";

export interface Sample {
  project: string;
  task: string;
}

/** A pause before each reply, so that a person can follow the moves. */
const PACE_MS = 350;

/** A new copy of the sample project, and a task that suits it. The copy is the user's to keep. */
export async function copySample(): Promise<Sample> {
  const built = new URL("sample", import.meta.url);
  const sample = existsSync(built) ? built : new URL("../../examples/sample", import.meta.url);
  const project = await realpath(await mkdtemp(join(tmpdir(), "waymark-sample-")));
  await cp(fileURLToPath(sample), project, { recursive: true });
  return { project, task: TOUR_TASK };
}

/** The real engine in a copy of the sample project, with a script in the model's place. */
export async function openTour(options: AgentOptions = {}, sample?: Sample): Promise<Sample & { agent: Agent }> {
  const { project, task } = sample ?? (await copySample());
  const { env, attended, store } = options;
  const model = { ...scriptedModel(tourReply, { delay: attended ? PACE_MS : 0 }), modelId: "tour" };
  return { agent: createAgent({ env, attended, store, project, model }), project, task };
}
