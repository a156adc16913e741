import { createServer } from "node:http";
import { resolve } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { createAgent } from "../agent/agent.ts";
import type { AgentOptions } from "../agent/api.ts";
import { stateFolder } from "../agent/settings/folders.ts";
import { WaymarkError } from "../text/errors.ts";
import { assetRoutes } from "./assets.ts";
import { connectRoutes } from "./connect.ts";
import { answerFailure } from "./failures.ts";
import { contentPolicy, limitBody, ownPageOnly, requireToken } from "./guards.ts";
import { LOOPBACK, listen } from "./listen.ts";
import { type Project, projectRoutes } from "./routes.ts";
import { loadToken } from "./token.ts";
import { Tour } from "./tour.ts";

export interface PanelServer {
  /** The panel's address, with its token. */
  url: string;
  /** Interrupts the runs, which stay resumable, and stops listening. */
  close(): Promise<void>;
}

export async function serve(options: AgentOptions, { port }: { port?: number } = {}): Promise<PanelServer> {
  const token = await loadToken(stateFolder(options.env ?? process.env));
  const own = { ...options, attended: true, settings: true };
  const agent = createAgent(own);
  const project = { agent, project: options.project && resolve(options.project) };
  const tour = new Tour(options.env);
  const app = await createApp(project, connectRoutes(own), tour, token);
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));

  async function close(): Promise<void> {
    server.close();
    await Promise.all([agent.close(), tour.close()]);
    server.closeAllConnections();
  }

  try {
    return { url: `http://${LOOPBACK}:${await listen(server, port)}/?token=${token}`, close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function createApp(project: Project, connecting: Hono, tour: Tour, token: string): Promise<Hono> {
  const ownRoutes = projectRoutes(() => project);
  const tourRoutes = projectRoutes(() => tour.current());
  return new Hono()
    .use(contentPolicy, ownPageOnly)
    .use("/api/*", requireToken(token), limitBody)
    .post("/api/tour", async (c) => {
      await tour.start();
      return c.body(null, 204);
    })
    .route("/api/tour", tourRoutes)
    .route("/api/model", connecting)
    .route("/api", ownRoutes)
    .route("/", await assetRoutes())
    .notFound((c) => answerFailure(new WaymarkError("not_found", `There is no ${c.req.method} ${c.req.path}.`), c))
    .onError(answerFailure);
}
