import { type Context, Hono } from "hono";
import * as z from "zod";
import type { Agent, Session } from "../agent/api.ts";
import { commandSchema } from "../session/commands.ts";
import { WaymarkError } from "../text/errors.ts";
import { say } from "../text/messages/index.ts";
import { followEvents, pastEvents } from "./event-stream.ts";
import { bodyOf, checked } from "./input.ts";

const PATHS_SHOWN = 30;

const newSessionSchema = z.strictObject({
  fork: z.object({ session: z.string(), revision: z.number().int() }).optional(),
});
const attachmentQuerySchema = z.object({ seq: z.coerce.number().int().min(1), index: z.coerce.number().int().min(0) });
const eventsQuerySchema = z.object({
  after: z.coerce.number().int().min(0).default(0),
  follow: z.stringbool().default(true),
});
const compareQuerySchema = z.object({ path: z.string(), step: z.string().optional() });
const ruleSchema = z.object({ text: z.string(), about: z.string().optional() });

/** An agent with the folder that it works in. The tour also suggests a task. */
export interface Project {
  agent: Agent;
  project?: string;
  task?: string;
}

/** The agent's own interface, over HTTP. `current` is asked at each request, since a tour can be started anew. */
export function projectRoutes(current: () => Project): Hono {
  const agent = (): Agent => current().agent;
  const session = (c: Context): Promise<Session> => agent().openSession(c.req.param("id") ?? "");

  return new Hono()
    .get("/project", async (c) => {
      const { project, task } = current();
      return c.json({ project, task, models: await agent().models() });
    })
    .get("/paths", async (c) => c.json(await agent().findPaths(c.req.query("q") ?? "", PATHS_SHOWN)))
    .get("/commands", async (c) => c.json(await agent().commands()))

    .get("/sessions", async (c) => c.json(await agent().sessions()))
    .post("/sessions", async (c) => c.json(await newSession(c, agent()), 201))
    .delete("/sessions/:id", async (c) => {
      await agent().deleteSession(c.req.param("id"));
      return c.body(null, 204);
    })
    .post("/sessions/:id/commands", async (c) => {
      const command = await bodyOf(c, commandSchema);
      const target = await session(c);
      const running = await target.send(command, { id: c.req.header("idempotency-key") || undefined });
      return c.json({ running, seq: (await target.view()).seq });
    })
    .get("/sessions/:id/events", async (c) => {
      const { after, follow } = checked(eventsQuerySchema, c.req.query());
      return (follow ? followEvents : pastEvents)(c, await session(c), after);
    })
    .get("/sessions/:id/attachment", async (c) => {
      const { seq, index } = checked(attachmentQuerySchema, c.req.query());
      return c.json(await (await session(c)).attachment(seq, index));
    })
    .get("/sessions/:id/diff", async (c) => c.text(await (await session(c)).diff(c.req.query("step"))))
    .get("/sessions/:id/compare", async (c) => {
      const { path, step } = checked(compareQuerySchema, c.req.query());
      return c.json(await (await session(c)).compare(path, step));
    })
    .get("/sessions/:id/plan", async (c) => c.text(await (await session(c)).exportPlan()))

    .get("/rules", async (c) => c.json(await agent().rules.list()))
    .post("/rules", async (c) => {
      const { text, about } = await bodyOf(c, ruleSchema);
      return c.json(await agent().rules.add(text, { about }), 201);
    })
    .delete("/rules/:id", async (c) => {
      if (await agent().rules.remove(c.req.param("id"))) return c.body(null, 204);
      throw new WaymarkError("not_found", say("no_such_rule"));
    });
}

/** An empty session, a fork, or the session for a plan file, which is sent as its bytes to keep its encoding. */
async function newSession(
  c: Context,
  agent: Agent,
): Promise<{ id: string; changed?: string[]; format?: string; warnings?: string[]; revision?: number }> {
  if (c.req.header("content-type")?.startsWith("text/markdown")) {
    const file = new Uint8Array(await c.req.arrayBuffer());
    const { session, changed, format, warnings } = await agent.importPlan(file, {
      path: c.req.query("path"),
      newSession: c.req.query("new") === "true",
    });
    return { id: session.id, changed, format, warnings };
  }
  const { fork } = await bodyOf(c, newSessionSchema);
  if (!fork) return { id: (await agent.createSession()).id };
  const source = await agent.openSession(fork.session);
  const copy = await source.fork({ revision: fork.revision });
  return { id: copy.id, revision: (await copy.view()).plan?.revision };
}
