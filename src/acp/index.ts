import { Console } from "node:console";
import { Readable, Writable } from "node:stream";
import {
  type AuthMethod,
  agent,
  type InitializeResponse,
  ndJsonStream,
  PROTOCOL_VERSION,
  RequestError,
} from "@agentclientprotocol/sdk";
import type { AgentOptions } from "../agent/api.ts";
import { PlanError } from "../plan/plan.ts";
import { type ErrorCode, WaymarkError } from "../text/errors.ts";
import { configCommand } from "./config.ts";
import { Editor } from "./editor.ts";
import { readPrompt } from "./prompt.ts";

declare const WAYMARK_VERSION: string;

const INVALID_PARAMS = -32602;
const INTERNAL_ERROR = -32603;
const NOT_FOUND = -32002;

const RPC_CODES: Record<ErrorCode, number> = {
  invalid: INVALID_PARAMS,
  not_found: NOT_FOUND,
  stale: INTERNAL_ERROR,
  refused: INTERNAL_ERROR,
  conflict: INTERNAL_ERROR,
};

const GREETING: InitializeResponse = {
  protocolVersion: PROTOCOL_VERSION,
  agentInfo: { name: "waymark", title: "Waymark", version: WAYMARK_VERSION },
  authMethods: [],
  agentCapabilities: {
    loadSession: true,
    promptCapabilities: { image: true, embeddedContext: true },
    mcpCapabilities: { http: true },
    sessionCapabilities: { list: {}, close: {} },
  },
};

const SETUP: AuthMethod = {
  type: "terminal",
  id: "setup",
  name: "Set up a model",
  description: "Checks the model and its key, and says what is missing.",
  args: ["--setup"],
};

/** Speaks the Agent Client Protocol on standard input and output, until the editor closes them. */
export async function runAcp(options: AgentOptions): Promise<number> {
  // Standard output is the protocol's alone, whatever a library may want to log.
  globalThis.console = new Console(process.stderr);
  const editor: Editor = new Editor(options, () => connection.client);
  const connection = agent({ name: "waymark" })
    .onRequest("initialize", ({ params }) => {
      editor.capabilities = params.clientCapabilities ?? {};
      const { auth, _meta } = editor.capabilities;
      // The protocol allows a method of this type only where the editor can run it.
      return auth?.terminal || _meta?.["terminal-auth"] ? { ...GREETING, authMethods: [SETUP] } : GREETING;
    })
    .onRequest("session/new", ({ params }) =>
      explained(async () => {
        const { id, thread } = await editor.open(params);
        return { sessionId: id, ...thread.config };
      }),
    )
    .onRequest("session/load", ({ params }) => explained(async () => (await editor.open(params)).thread.config))
    .onRequest("session/list", ({ params }) => explained(async () => ({ sessions: await editor.sessions(params.cwd) })))
    .onRequest("session/close", ({ params }) => explained(() => editor.closeThread(params.sessionId)))
    .onRequest("session/set_mode", ({ params }) =>
      explained(() => editor.thread(params.sessionId).configure(configCommand("mode", params.modeId))),
    )
    .onRequest("session/set_config_option", ({ params }) =>
      explained(async () => {
        const thread = editor.thread(params.sessionId);
        await thread.configure(configCommand(params.configId, params.value));
        return { configOptions: thread.config.configOptions };
      }),
    )
    .onRequest("session/prompt", ({ params, signal }) =>
      explained(async () => ({
        stopReason: await editor.thread(params.sessionId).prompt(readPrompt(params.prompt), signal),
      })),
    )
    .onNotification("session/cancel", ({ params }) => editor.thread(params.sessionId).cancel())
    .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));

  for (const signal of ["SIGHUP", "SIGINT", "SIGTERM"]) process.once(signal, () => connection.close());
  await connection.closed;
  await editor.close();
  return 0;
}

/** Rethrows a failure with its explanation as the error's message, which is the part that editors show. */
async function explained<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof PlanError) throw new RequestError(INVALID_PARAMS, error.message);
    if (!(error instanceof WaymarkError)) throw error;
    throw new RequestError(RPC_CODES[error.code], error.message);
  }
}
