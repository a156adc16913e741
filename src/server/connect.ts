import { Hono } from "hono";
import type { AgentOptions } from "../agent/api.ts";
import { connect, connectState, namesOn } from "../agent/connect/index.ts";
import { forgetConnected } from "../agent/connect/stored.ts";
import { stateFolder } from "../agent/settings/folders.ts";
import { connectFormSchema, serverFormSchema } from "../present/connect.ts";
import { bodyOf } from "./input.ts";

/** The connected model. It is the user's, not a project's, so the tour has no such routes. */
export function connectRoutes(options: AgentOptions): Hono {
  return new Hono()
    .get("/", (c) => c.json(connectState(options)))
    .put("/", async (c) => c.json(await connect(options, await bodyOf(c, connectFormSchema), c.req.raw.signal)))
    .delete("/", (c) => {
      forgetConnected(stateFolder(options.env ?? process.env));
      return c.body(null, 204);
    })
    .post("/names", async (c) => c.json(await namesOn(options, await bodyOf(c, serverFormSchema))));
}
