import { expect, test } from "vitest";
import { openModel, servedModel } from "../../../test/support/model-port.ts";
import { pricesIn } from "../../text/prices.ts";

async function usageOf(provider, name, usage, options = {}) {
  const { ask } = await servedModel(provider, [{ text: "Hi", usage }], { name, ...options });
  return (await ask()).usage;
}

test("reads and writes of the cache have their own rates", async () => {
  const usage = { input: 100_000, cached: 60_000, cacheWrite: 30_000, output: 1000 };
  // At $3, $0.30, $3.75 and $15 a million.
  expect(await usageOf("anthropic", "claude-sonnet-4-5", usage)).toEqual({ ...usage, cost: 0.1755 });
});

test("a long request is priced at its tier", async () => {
  expect((await usageOf("google", "gemini-2.5-pro", { input: 100_000, output: 1000 })).cost).toBe(0.135);
  expect((await usageOf("google", "gemini-2.5-pro", { input: 300_000, output: 1000 })).cost).toBe(0.765);
});

test.each([
  ["openrouter", { cost: 0.25 }, 0.25],
  ["openrouter", { cost: 0.05, is_byok: true, cost_details: { upstream_inference_cost: 1 } }, 1.05],
  ["openrouter", { cost: 0.05, is_byok: true }, undefined],
  ["openrouter", {}, undefined],
  ["openai-compatible", { cost: 0 }, undefined],
  ["openai-compatible", { cost: { total_cost: 1 }, cost_details: "none" }, undefined],
])("from %s, a reported %j costs %s", async (provider, extra, cost) => {
  expect((await usageOf(provider, "some/model", { extra })).cost).toBe(cost);
});

test("a model on the user's hardware costs nothing, and one in Ollama's cloud is unknown", async () => {
  expect((await usageOf("ollama", "qwen3", {})).cost).toBe(0);
  expect(await usageOf("ollama", "gpt-oss:120b-cloud", {})).not.toHaveProperty("cost");
});

test("a reply with no counts has no cost, though the price is known", async () => {
  expect(await usageOf("openai", "gpt-4o", { input: 0, output: 0 })).not.toHaveProperty("cost");
});

test("a stated price takes the list's place", async () => {
  const prices = pricesIn("OpenAI/gpt-4o = $1, 10, 0.1; a/b=0,0");
  const usage = { input: 3000, cached: 2000, output: 100 };
  expect((await usageOf("openai", "gpt-4o", usage, { prices })).cost).toBe(0.0022);
});

test.each(["a/b", "a/b=1", "=1,2", "a/b=1,-2", "a/b=1,2,3,4,5", "a/b=1,2 c", ""])("%j is no price", (text) => {
  expect(pricesIn(text)).toBeUndefined();
});

test("the window is the listed one, unless the user gives another; nothing is asked of a server", async () => {
  const looked = async (name, options) => {
    const { model } = openModel(name, options);
    return [await model.lookUp(), model.window];
  };
  expect(await looked("openai/gpt-5")).toEqual(["listed", 400_000]);
  expect(await looked("openai/gpt-5", { context: 9000 })).toEqual(["listed", 9000]);
  expect(await looked("anthropic/claude-not-yet")).toEqual(["unknown", 200_000]);
  const deepseek = { baseUrl: "https://api.deepseek.com" };
  expect((await looked("openai-compatible/deepseek-chat", deepseek))[0]).toBe("listed");
  expect((await looked("openai-compatible/gpt-4o", { baseUrl: "https://example.test" }))[0]).toBe("unknown");
});
