import http from "node:http";
import { text as readText } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";
import { withText } from "../../src/models/scripted/request.ts";
import { moveText } from "../../src/models/wire/schema.ts";
import { anthropic } from "./protocols/anthropic.ts";
import { chat } from "./protocols/chat.ts";
import { gemini } from "./protocols/gemini.ts";
import { ollama } from "./protocols/ollama.ts";
import { responses } from "./protocols/responses.ts";

const PROTOCOLS = { chat, responses, anthropic, gemini, ollama };

/** Each provider, with the path of its base URL and the variable for its key. */
export const PROVIDERS = {
  "openai-compatible": { path: "/v1", key: "OPENAI_COMPATIBLE_API_KEY" },
  openrouter: { path: "/api/v1", key: "OPENROUTER_API_KEY" },
  openai: { path: "/v1", key: "OPENAI_API_KEY" },
  anthropic: { path: "/v1", key: "ANTHROPIC_API_KEY" },
  google: { path: "/v1beta", key: "GEMINI_API_KEY" },
  ollama: { path: "", key: "OLLAMA_API_KEY" },
};

export const TEST_KEY = "key-for-the-test-server";

/**
 * A loopback server that speaks every provider's protocol, and closes when the test ends.
 *
 * The script is that of `scriptedModel`: a list of replies or of (async) functions of the request, or one function.
 * Beside `text`, `calls` and `usage`, a reply may have:
 *
 *   reasoning: "…"        thinking, with the protocol's signature for it
 *   truncated: true       it ends at the output limit
 *   refusal: true         the provider refuses
 *   cut: "end" | "reset"  all but the finish is sent, then the stream ends or the connection breaks
 *   stall: true           all but the finish is sent, then nothing more
 *   streamError: "…"      all but the finish is sent, then an error
 *   heartbeats: N         first, N comments 50 ms apart
 *   wordDelay: MS         the pause between the stream's events
 *   status, error, headers, body    an HTTP failure: its message, or its whole body
 *
 * On the schema wire, a reply's first call, or its text, is sent as a move; `verbatim: true` sends the text as it is.
 * A script that runs out or throws is answered with status 400, and kept in `errors`.
 *
 * `requests` have the shape of `scriptedModel`'s, and also `protocol`, `model`, `path`, `headers`, `body` (parsed),
 * `raw`, `format` (the schema wire's schema) and `at`. `flags` point the command here; `via(provider)` gives the
 * `flags`, `env` and library `options` for any provider.
 */
export async function modelServer(script, options = {}) {
  const server = await startModelServer(script, options);
  onTestFinished(server.close);
  return server;
}

/** For use outside a test: the caller closes it. `window`, `models` and `parameters` are what it reports. */
export async function startModelServer(script, { window = 131_072, models = ["test"], parameters } = {}) {
  const requests = [];
  const errors = [];
  let connections = 0;

  async function replyTo(request) {
    const nth = requests.push(request);
    try {
      const entry = typeof script === "function" ? script : script[nth - 1];
      if (!entry) throw new Error(`The script ran out after ${script.length} requests`);
      return { nth, ...(typeof entry === "function" ? await entry(request) : entry) };
    } catch (error) {
      errors.push(error);
      return { status: 400, error: error.message };
    }
  }

  const server = http.createServer(async (incoming, response) => {
    const raw = await readText(incoming).catch(() => "{}");
    const { url: path, headers } = incoming;
    if (path === "/api/tags") return sendJson(response, 200, { models: models.map((name) => ({ name })) });
    if (path === "/api/ps")
      return sendJson(response, 200, { models: models.map((name) => ({ name, context_length: window })) });
    const info = { "llama.context_length": window, "general.parameter_count": parameters };
    if (path === "/api/show") return sendJson(response, 200, { model_info: info });
    if (path === "/v1/models" && parameters)
      return sendJson(response, 200, { data: [{ id: "weights.gguf", meta: { n_params: parameters } }] });
    const [name, protocol] = Object.entries(PROTOCOLS).find(([, { route }]) => route.test(path.split("?")[0])) ?? [];
    if (!protocol) return sendJson(response, 404, { error: "no such route" });
    const body = JSON.parse(raw);
    const details = { protocol: name, model: body.model, path, headers, body, raw, at: Date.now() };
    const request = withText({ ...details, ...protocol.read(body, path) });
    const reply = await replyTo(request);
    if (!reply.status) return stream(response, protocol, complete(reply, request));
    const failure = reply.body ?? protocol.failure(reply.error ?? http.STATUS_CODES[reply.status], reply.status);
    return sendJson(response, reply.status, failure, reply.headers);
  });
  server.on("connection", () => connections++);
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const origin = `http://127.0.0.1:${server.address().port}`;

  function via(provider, name = "test") {
    const options = { model: `${provider}/${name}`, baseUrl: origin + PROVIDERS[provider].path };
    const flags = ["--model", options.model, "--base-url", options.baseUrl];
    return { flags, options, env: { [PROVIDERS[provider].key]: TEST_KEY } };
  }

  const { flags, options } = via("openai-compatible");
  return {
    origin,
    url: options.baseUrl,
    flags,
    options,
    /** Points the command here with no flags. */
    env: { WAYMARK_MODEL: options.model, WAYMARK_BASE_URL: options.baseUrl },
    via,
    requests,
    errors,
    connections: () => connections,
    close: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}

/** The replies of a model that passes `doctor --try`. */
export const PASSES_TRIAL = [
  { calls: [{ name: "read_file", arguments: { progress: "Reading", next_moves: ["Tell"], path: "code.txt" } }] },
  (request) => ({ text: `It says: ${request.messages.at(-1).text}` }),
];

/** A reply of status 429 that asks for a wait. */
export function rateLimit(seconds = 0.05) {
  return { status: 429, error: "Rate limit reached", headers: { "retry-after": String(seconds) } };
}

function sendJson(response, status, body, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(typeof body === "string" ? body : JSON.stringify(body));
}

/** Fills in what the protocols need: call ids, arguments as text, the text as words, and token counts. */
function complete(reply, request) {
  let text = reply.text ?? "";
  let calls = (reply.calls ?? []).map(({ name, arguments: args = {} }, index) => ({
    id: `call_${reply.nth}_${index + 1}`,
    name,
    input: typeof args === "string" ? args : JSON.stringify(args),
  }));
  if (request.format && !reply.verbatim) {
    text = moveText(calls[0] ?? { name: "reply", input: JSON.stringify({ progress: "", next_moves: [], text }) });
    calls = [];
  }
  const usage = {
    input: Math.ceil(request.raw.length / 4),
    output: Math.ceil(JSON.stringify([text, calls]).length / 4),
    cached: 0,
    ...reply.usage,
  };
  return { ...reply, words: text.match(/\s*\S+\s*|\s+/g) ?? [], calls, usage };
}

async function stream(response, protocol, reply) {
  const { content, finish } = protocol.write(reply);
  response.writeHead(200, { "content-type": protocol.contentType ?? "text/event-stream" });
  for (let beat = 0; beat < (reply.heartbeats ?? 0); beat++) {
    response.write(protocol.heartbeat ?? ": waiting\n\n");
    await sleep(50);
  }
  for (const event of content) {
    response.write(protocol.frame(event));
    if (reply.wordDelay) await sleep(reply.wordDelay);
  }
  if (reply.stall) response.flushHeaders();
  else if (reply.cut === "reset") response.write("\n", () => response.destroy());
  else if (reply.cut) response.end();
  else if (reply.streamError) response.end(protocol.frame(protocol.failure(reply.streamError, 500)));
  else response.end(finish.map(protocol.frame).join(""));
}
