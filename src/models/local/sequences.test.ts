import { expect, it } from "vitest";
import { Sequences } from "./sequences.ts";

async function sequencesFor(conversations, room = 10) {
  let made = 0;
  const sequences = new Sequences(0, async () => (made < room ? ++made : Promise.reject(new Error("No memory"))));
  const given = [];
  for (const conversation of conversations) given.push(await sequences.for(conversation));
  return given.join("");
}

it("uses one sequence for conversations that follow one another", async () => {
  expect(await sequencesFor("aabbcc")).toBe("000000");
});

it("gives conversations that alternate a sequence each", async () => {
  expect(await sequencesFor("abcabcabc")).toBe("000120120");
});

it("shares a sequence where memory is short", async () => {
  expect(await sequencesFor("ababab", 0)).toBe("000000");
});
