import { parseArgs, stripVTControlCharacters } from "node:util";
import type { Agent, AgentEvent, AgentOptions } from "waymark";
import { crmAgent } from "./agent.ts";
import { Books } from "./books.ts";
import { deploy } from "./deploy.ts";
import { faultsIn, stateOf } from "./score.ts";
import { type CrmTask, TASKS } from "./tasks.ts";

const USAGE = "Usage: npm run crm -- --model PROVIDER/NAME [--base-url URL] [--yes] [--workers]";

function readOptions(): AgentOptions & { workers?: boolean } {
  const { values } = parseArgs({
    options: {
      model: { type: "string" },
      "base-url": { type: "string" },
      yes: { type: "boolean" },
      workers: { type: "boolean" },
    },
  });
  if (!values.model) throw new Error("Name a model.");
  return { model: values.model, baseUrl: values["base-url"], yes: values.yes, workers: values.workers };
}

/** A model's words are printed as text, on one line. */
function print(indent: number, text: string): void {
  console.log(" ".repeat(indent) + stripVTControlCharacters(text).replace(/\p{Cc}+/gu, " "));
}

function draw(event: AgentEvent): void {
  if (event.type === "rule") print(4, `New rule: ${event.rule.text}`);
  if (event.type === "notice") print(2, event.text);
  if (event.type === "call_ended" && !event.ok) print(4, `Failed: ${event.output}`);
  if (event.type !== "move") return;
  print(2, event.progress ?? event.text);
  if (event.next_moves) print(4, `Next: ${event.next_moves.join(" → ")}`);
  for (const { tool, args } of event.calls) print(4, `${tool} ${JSON.stringify(args)}`);
}

/** Each task has a session, and so a context, of its own. Only the books and the rules are shared. */
async function perform(task: CrmTask, agent: Agent, books: Books): Promise<boolean> {
  const before = await stateOf(agent, books);
  const run = (await agent.createSession()).run(task.text);
  for await (const event of run) draw(event);
  const { reason, cause, requests } = await run.result;
  if (cause === "settings") throw new Error(reason);
  for (const request of requests)
    if (request.kind === "download") throw new Error(`Add --yes to download ${request.what}.`);
  if (reason) print(2, reason);

  const faults = Object.values(faultsIn(task, before, await stateOf(agent, books))).flat();
  for (const line of faults.length > 0 ? faults.map((fault) => `✗ ${fault}`) : ["✓ The end state is right."])
    print(2, line);
  return faults.length === 0;
}

async function main(): Promise<number> {
  const { workers, ...options } = readOptions();
  const deployment = workers ? await deploy(options) : undefined;
  const books = new Books(deployment?.books);
  const agent = crmAgent(books, deployment?.options ?? options);
  try {
    let right = 0;
    for (const [index, task] of TASKS.entries()) {
      console.log(`\nTask ${index + 1}: ${task.text}`);
      if (await perform(task, agent, books)) right++;
    }
    console.log(`\n${right} of ${TASKS.length} tasks ended in the right state.`);
    return right === TASKS.length ? 0 : 1;
  } finally {
    await agent.close();
    books.close();
    await deployment?.stop();
  }
}

process.exitCode = await main().catch((error: Error) => {
  console.error(`${error.message}\n${USAGE}`);
  return 2;
});
