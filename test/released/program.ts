// A user's program, which is compiled and never run. Each pin keeps a copy that compiled against its release.
import {
  type Agent,
  type AgentEvent,
  type Command,
  createAgent,
  defineTool,
  formatPlan,
  type Plan,
  PlanError,
  parsePlan,
  type RunResult,
  WaymarkError,
} from "waymark";
import { type Replier, scriptedModel } from "waymark/testing";
import * as z from "zod";

const price = defineTool({
  name: "price",
  description: "Gives the price of some items",
  args: z.object({ item: z.string(), count: z.number().default(1) }),
  result: z.object({ cents: z.number() }),
  readOnly: true,
  run: async ({ item, count }, { callId, signal }) => {
    signal.throwIfAborted();
    // @ts-expect-error The arguments have the schema's types.
    item.toFixed();
    return { cents: (item.length + callId.length) * count };
  },
});

const echo: Replier = ({ messages }) => ({ text: messages.at(-1)?.text });
const model = scriptedModel([{ calls: [{ name: "price", arguments: { item: "tea" } }] }, echo], { delay: 1 });
const agent: Agent = createAgent({
  model,
  tools: [price],
  checks: { polite: ({ summary }) => ({ passed: summary.includes("please") }) },
  mcpServers: { files: { command: "serve", args: ["."] } },
  buffers: { read: async () => undefined },
  limits: { only: ["src/**"] },
  store: "memory",
});

function describe(event: AgentEvent): string {
  switch (event.type) {
    case "move":
      return event.calls.map(({ tool }) => tool).join();
    case "request":
      return event.request.kind === "question" ? event.request.question : event.request.id;
    case "record":
      return event.record.summary;
    default:
      return event.type;
  }
}

try {
  const plan: Plan = parsePlan("1. First");
  const { session } = await agent.importPlan(formatPlan(plan));
  const edit: Command = { type: "edit", revision: 1, edits: [{ type: "add", step: { title: "Second" } }] };
  await session.send(edit, { id: "once" });
  const run = session.apply({ revision: 2, until: "1", signal: AbortSignal.timeout(1000) });
  for await (const event of run) console.log(describe(event));
  const { outcome, usage }: RunResult = await run.result;
  if (outcome === "waiting") await session.resume({ approve: true }).result;
  console.log(usage.input + usage.output, model.requests.length, (await session.diff("1")).trim());
} catch (error) {
  if (error instanceof WaymarkError && error.code === "stale") console.log(error.changes?.length);
  if (error instanceof PlanError) console.log(error.message);
} finally {
  await agent.close();
}
