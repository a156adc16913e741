// A worker on the built package. Its model makes the calls that the task lists, as in "Do: pay pay", and then finishes
// with their results. Each call is noted in a file as it starts.
import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";

const { dist, store, ledger, payMs = 0, ...options } = JSON.parse(process.argv[2]);
const { createAgent, defineTool } = await import(`${dist}/index.js`);
const { scriptedModel } = await import(`${dist}/testing.js`);

const tool = (name, act, more) =>
  defineTool({
    name,
    description: name,
    args: z.object({ nth: z.number() }),
    async run(_, { callId, session, key }) {
      appendFileSync(ledger, `${JSON.stringify({ name, callId, session, key, pid: process.pid })}\n`);
      await act();
      return `${name} ok`;
    },
    ...more,
  });
const tools = [
  tool("pay", () => sleep(payMs)),
  tool("refund", () => sleep(payMs), { needsApproval: true }),
  tool("die", () => process.kill(process.pid, "SIGKILL")),
  tool("freeze", () => process.kill(process.pid, "SIGSTOP")),
];

const model = scriptedModel(({ messages }) => {
  model.requests.length = 0;
  const results = messages.flatMap(({ role, text }) => (role === "tool" ? text.split(":")[0] : []));
  const name = /Do: (.*)/.exec(messages[0].text)[1].split(" ")[results.length];
  const args = name ? { nth: results.length } : { outcome: "completed", summary: "Done.", output: results.join(", ") };
  return { calls: [{ name: name ?? "finish", arguments: { progress: "Going on", next_moves: ["More"], ...args } }] };
});

const agent = createAgent({ model, tools, store, runOn: "workers" });
const shutdown = new AbortController();
process.on("SIGTERM", () => shutdown.abort());
await agent.work({ ...options, signal: shutdown.signal });
await agent.close();
