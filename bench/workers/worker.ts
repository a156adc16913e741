// A worker with the default lease. Its model answers at once, and does what the task says: "Count N", "Ask" or "Hang".
import * as z from "zod";
import { createAgent, defineTool } from "../../src/index.ts";
import { type ScriptedReply, scriptedModel } from "../../src/testing.ts";

const args = z.object({ nth: z.number() });
const tools = [
  defineTool({ name: "count", description: "Counts.", args, run: ({ nth }) => nth }),
  defineTool({ name: "ask", description: "Needs approval.", args, needsApproval: true, run: () => "Done." }),
  defineTool({
    name: "hang",
    description: "Never ends.",
    args,
    run: () => new Promise(() => process.send?.("hanging")),
  }),
];

const model = scriptedModel(({ messages }): ScriptedReply => {
  model.requests.length = 0;
  const [, name = "", times = 1] = /# Task\n(\w+) ?(\d+)?/.exec(messages[0]?.text ?? "") ?? [];
  const nth = messages.filter(({ role }) => role === "tool").length;
  const lookAhead = { progress: "Going on", next_moves: ["More"] };
  return nth < Number(times)
    ? { calls: [{ name: name.toLowerCase(), arguments: { ...lookAhead, nth } }] }
    : { calls: [{ name: "finish", arguments: { ...lookAhead, outcome: "completed", summary: "Done." } }] };
});

process.on("disconnect", () => process.exit());
process.send?.("started");
await createAgent({ model, tools, store: process.env.STORE, runOn: "workers" }).work({ concurrency: 50 });
