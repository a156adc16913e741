import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { PassThrough, Readable, Writable } from "node:stream";
import { client, ndJsonStream, PROTOCOL_VERSION, RequestError } from "@agentclientprotocol/sdk";
import Ajv from "ajv/dist/2020.js";
import { expect, onTestFinished, vi } from "vitest";

const schemaFile = createRequire(import.meta.url).resolve("@agentclientprotocol/sdk/schema/v1/schema.json");
const schema = JSON.parse(readFileSync(schemaFile, "utf8"));
const ajv = new Ajv({ strict: false, validateFormats: false }).addSchema(schema, "acp");

/** What the SDK's schema finds wrong with a message of the agent's. `asked` gives the method of each request's id. */
export function faultsOf(message, asked) {
  const method = message.method ?? asked.get(message.id);
  const role = !message.method ? "Response" : "id" in message ? "Request" : "Notification";
  // The schema's envelope takes anything for an extension, so the method's own definition is what is checked.
  const [name] = message.error
    ? ["Error"]
    : (Object.entries(schema.$defs).find(([key, part]) => part["x-method"] === method && key.endsWith(role)) ?? []);
  if (message.jsonrpc !== "2.0" || !name) return [`not in the protocol: ${JSON.stringify(message)}`];
  const validate = ajv.getSchema(`acp#/$defs/${name}`);
  return validate(message.error ?? message.params ?? message.result) ? [] : [`${name}: ${JSON.stringify(message)}`];
}

/**
 * Starts `waymark acp` on a machine of test/support/cli.ts, and connects the official SDK's client to it. When the test
 * ends, every line that the agent wrote is held against the schema. `buffers` is unsaved text by absolute path.
 */
export async function openEditor(machine, { buffers = undefined, flags = [] } = {}) {
  const command = machine.start(["acp", ...flags], { input: null });
  const asked = new Map();
  const outgoing = new PassThrough().on("data", (line) => {
    const { id, method } = JSON.parse(line);
    if (method) asked.set(id, method);
  });
  outgoing.pipe(command.child.stdin);
  const incoming = command.child.stdout.pipe(new PassThrough());
  onTestFinished(() => {
    const messages = command.printed.stdout.split("\n").slice(0, -1);
    expect(messages.flatMap((line) => faultsOf(JSON.parse(line), asked))).toEqual([]);
  });

  const updates = [];
  const permissions = [];
  let heard = 0;
  const { agent } = client({ name: "test" })
    .onNotification("session/update", ({ params }) => void updates.push(params.update))
    .onRequest("session/request_permission", ({ params, signal }) => {
      return new Promise((resolve) => {
        const choose = (optionId) => resolve({ outcome: { outcome: "selected", optionId } });
        permissions.push({ ...params, signal, choose, cancel: () => resolve({ outcome: { outcome: "cancelled" } }) });
      });
    })
    .onRequest("fs/read_text_file", ({ params: { path } }) => {
      if (!(path in buffers)) throw RequestError.resourceNotFound(path);
      return { content: buffers[path] };
    })
    .onRequest("fs/write_text_file", ({ params: { path, content } }) => {
      buffers[path] = content;
    })
    .connect(ndJsonStream(Writable.toWeb(outgoing), Readable.toWeb(incoming)));
  const fs = { readTextFile: !!buffers, writeTextFile: !!buffers };
  const greeting = await agent.request("initialize", {
    protocolVersion: PROTOCOL_VERSION,
    clientCapabilities: { fs, auth: { terminal: true } },
  });

  const of = (kind) => updates.filter((update) => update.sessionUpdate === kind);
  const sessionOf = (sessionId, response) => ({
    ...response,
    id: sessionId,
    async prompt(content) {
      const prompt = typeof content === "string" ? [{ type: "text", text: content }] : content;
      return (await agent.request("session/prompt", { sessionId, prompt })).stopReason;
    },
    setMode: (modeId) => agent.request("session/set_mode", { sessionId, modeId }),
    setOption: (configId, value) => agent.request("session/set_config_option", { sessionId, configId, value }),
    cancel: () => agent.notify("session/cancel", { sessionId }),
  });
  return {
    agent,
    command,
    greeting,
    updates,
    permissions,
    of,
    said: (kind = "agent_message") =>
      of(`${kind}_chunk`)
        .map(({ content }) => content.text)
        .join(""),
    /** Each tool call as the editor holds it, with its updates applied. */
    calls: () =>
      of("tool_call").map((call) =>
        Object.assign({}, call, ...of("tool_call_update").filter(({ toolCallId }) => toolCallId === call.toolCallId)),
      ),
    /** The next permission request, to `choose` an option of or to `cancel`. */
    async permission() {
      await vi.waitFor(() => expect(permissions.length).toBeGreaterThan(heard), { timeout: 30_000, interval: 10 });
      return permissions[heard++];
    },
    async newSession(options = {}) {
      const response = await agent.request("session/new", { cwd: machine.cwd, mcpServers: [], ...options });
      return sessionOf(response.sessionId, response);
    },
    async loadSession(sessionId) {
      return sessionOf(sessionId, await agent.request("session/load", { sessionId, cwd: machine.cwd, mcpServers: [] }));
    },
    close() {
      outgoing.end();
      return command.ended;
    },
  };
}
