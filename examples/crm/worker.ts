// A worker process. It has the model and the tools, and runs whichever sessions are queued.
import type { AgentOptions } from "waymark";
import { crmAgent } from "./agent.ts";
import { Books } from "./books.ts";

const given: { books: string; options: AgentOptions } = JSON.parse(process.env.CRM_WORKER ?? "");
const books = new Books(given.books);
const agent = crmAgent(books, given.options);

const shutdown = new AbortController();
process.on("SIGTERM", () => shutdown.abort());
try {
  await agent.work({ concurrency: 50, signal: shutdown.signal, onError: ({ message }) => console.error(message) });
} finally {
  await agent.close();
  books.close();
}
console.log(`Worker ${process.pid} has stopped.`);
