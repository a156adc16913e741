import { describe, expect, it } from "vitest";
import { scriptedSession } from "../../../test/support/agents.ts";
import { AHEAD, openModel, servedModel } from "../../../test/support/model-port.ts";
import { modelServer, PROVIDERS } from "../../../test/support/model-server.ts";
import { finishPart, streamOf } from "./stream-parts.ts";

const HELLO = "Hello, how are you today? ";

/** A model that writes `opening`, then `round` so many times, twenty characters a piece. */
async function replyOf({ opening = "", round, rounds = 1e5, type = "text-delta", ...options }) {
  let signal: AbortSignal;
  async function* parts() {
    const text = opening + round.repeat(rounds);
    for (let at = 0; at < text.length; at += 20) yield { type, id: "1", delta: text.slice(at, at + 20) };
    yield finishPart("stop", {});
  }
  const doStream = async (call) => {
    signal = call.abortSignal;
    return { stream: streamOf(parts()) };
  };
  const { ask } = openModel({ specificationVersion: "v3", provider: "own", modelId: "m", doStream }, options);
  return { ...(await ask()), aborted: signal.aborted };
}

describe("a reply that loops", () => {
  // The server never ends this reply, so only the cut can.
  it.each(Object.keys(PROVIDERS))("is cut short through %s, and keeps one round", async (provider) => {
    const { ask } = await servedModel(provider, [{ text: `Hi! ${HELLO.repeat(100)}`, stall: true }]);
    const reply = await ask({ tools: [] });
    expect(reply).toMatchObject({ looped: true, truncated: true, text: expect.stringMatching(/^Hi! Hello, how/) });
    expect(reply.text.length).toBeLessThan(2 * HELLO.length);
    expect(reply.usage.output).toBeGreaterThan(200);
  });

  it.each([
    ["thoughts", { round: "Wait, let me think again. ", type: "reasoning-delta" }],
    ["Chinese", { round: "你好，今天怎么样？" }],
    ["a whole paragraph", { round: `${Array.from({ length: 60 }, (_, n) => `word${n}`).join(" ")}\n\n` }],
    ["white space", { opening: '{"progress":', round: "\n\t ", wire: "schema" }],
    ["a field of the schema wire", { opening: '{"progress":"', round: HELLO, wire: "schema" }],
    ["a call's arguments", { opening: '{"content":"', round: "x = 1\\n", type: "tool-input-delta" }],
    ["a code block", { opening: "```\n", round: "0, 0, 0\n" }],
  ])("is cut short in %s, and its request is aborted", async (_, reply) => {
    expect(await replyOf(reply)).toMatchObject({ looped: true, calls: [], aborted: true });
  });

  const move = JSON.stringify({ ...AHEAD, action: { tool: "read_file", path: "" } }).slice(0, -3);
  it.each([
    ["a table of equal rows", { round: "| yes | none | none |\n", rounds: 300 }],
    ["a matrix of zeros", { round: "0, ", rounds: 64 * 64 }],
    ["rows of CSV", { round: "alpha,beta,gamma\n", rounds: 300 }],
    ["a fixture in a code block", { opening: "```\n", round: HELLO, rounds: 300 }],
    ["a fixture in a call", { round: HELLO, rounds: 300, type: "tool-input-delta" }],
    ["a fixture on the schema wire", { opening: move, round: HELLO, rounds: 300, wire: "schema" }],
    ["a refrain", { round: HELLO, rounds: 20 }],
    ["long counting", { round: Array.from({ length: 5000 }, (_, n) => `Line ${n} is fine.\n`).join(""), rounds: 1 }],
  ])("is not %s", async (_, reply) => {
    expect(await replyOf(reply)).toMatchObject({ truncated: false, aborted: false });
  });

  it("ends an answer in Chat with a warning, and elsewhere is named to the model", async () => {
    const looping = { text: HELLO.repeat(100) };
    const server = await modelServer([looping, looping, { text: "Nothing to do." }]);
    const { session } = await scriptedSession([], server.options);
    const run = session.ask("Say hello.");
    const notices = [];
    for await (const event of run) if (event.type === "notice") notices.push(event.text);
    expect([(await run.result).outcome, notices]).toEqual(["completed", [expect.stringContaining("repeating itself")]]);
    await session.run("Do it.").result;
    expect(server.requests[2].messages.at(-1).text).toContain("kept repeating itself");
  });
});
