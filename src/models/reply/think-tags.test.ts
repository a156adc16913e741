import { expect, it } from "vitest";
import { continued, servedModel } from "../../../test/support/model-port.ts";
import { splitThinkTags, thinkTagReader } from "./think-tags.ts";

it.for([
  ["\n<think>a < b</think>\n\n<b>Yes</b> </think>", "a < b", "<b>Yes</b> </think>"],
  ["<think>Never done", "Never done", ""],
  ["<think></think>Yes", "", "Yes"],
  ["<thinking> is another tag", "", "<thinking> is another tag"],
  ["Use <think>\n</think>\n tags", "", "Use <think>\n</think>\n tags"],
  ["```\n</think>\n```", "", "```\n</think>\n```"],
])("parts %j, whole and in pieces of any size", ([written, thoughts, text]) => {
  expect(splitThinkTags(written)).toEqual({ thoughts, text });
  for (let size = 1; size <= 9; size++) {
    const shown = { thought: "", text: "" };
    const take = thinkTagReader((type, piece) => (shown[type] += piece));
    for (let at = 0; at < written.length; at += size) take(written.slice(at, at + size));
    expect(shown).toEqual({ thought: thoughts, text });
  }
});

it("knows thoughts whose opening tag the template wrote", () => {
  expect(splitThinkTags("Let me see.\n</think>\n\nYes")).toEqual({ thoughts: "Let me see.", text: "Yes" });
});

it("keeps tagged thoughts out of the answer, and sends them back as they came", async () => {
  const text = "<think>Let me see.</think> Yes";
  const { ask, shown, requests } = await servedModel("openai-compatible", [{ text }, { text: "!" }]);
  const reply = await ask();
  expect([reply.thoughts, reply.text, shown()]).toEqual(["Let me see.", "Yes", "Yes"]);
  await ask({ messages: continued([], reply) });
  expect(requests[1].messages[0].text).toBe(text);
});
