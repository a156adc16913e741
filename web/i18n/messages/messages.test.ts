import { expect, test } from "vitest";
import {
  ENGLISH,
  english,
  inLines,
  PLACEHOLDER,
  render,
  say,
  sentences,
  worded,
  wordsIn,
} from "../../../src/text/messages/index.ts";
import { en as pageEn } from "../en.ts";
import { pt as pagePt } from "../pt.ts";
import { ru as pageRu } from "../ru.ts";
import { partsOf } from "../told.ts";
import { en } from "./en.ts";
import { pt } from "./pt.ts";
import { ru } from "./ru.ts";

// The page asks for a key in a field of its own, so it need not name the variable.
const namesIn = (template) =>
  [...new Set([...template.matchAll(PLACEHOLDER)].map(([, name]) => name))]
    .filter((name) => name !== "variable")
    .sort();

test.each([
  ["en", en, pageEn],
  ["ru", ru, pageRu],
  ["pt", pt, pagePt],
])(
  "in %s, each message has the engine's parameters, and names the page's controls and no flag",
  (_, messages, page) => {
    for (const [code, template] of Object.entries(ENGLISH)) {
      expect(namesIn(messages[code]), code).toEqual(namesIn(template));
      expect(messages[code].split("`").length % 2, code).toBe(1);
      expect(messages[code], code).not.toMatch(/--\w|\bwaymark [a-z]/);
    }
    const controls = {
      how_to_start: page.implement.label,
      how_to_resume: page.plan.resume,
      only_in_agent_mode: page.plan.resume,
      already_undone: page.step.redo,
      outside_needs_verify: page.proof.verify,
      model_no_address: page.connect.title,
      model_not_named: page.composer.otherModel,
    };
    for (const [code, label] of Object.entries(controls)) expect(messages[code], code).toContain(label);
  },
);

test("messages nest, count, and leave their parameters as they are", () => {
  const steps = say("steps_numbered", { count: 2, numbers: "1, 3" });
  const words = sentences(
    say("verify_fails", { steps }),
    false,
    say("common_check_fails", { check: "echo {steps} $&" }),
  );
  expect(english(words)).toBe("The check fails for steps 1, 3. `echo {steps} $&` fails.");
  expect(render(words, ru, String)).toBe("Проверка не проходит: шаги 1, 3. `echo {steps} $&` не проходит.");
  expect([1, 5000].map((count) => english(say("budget_moves", { count })))).toEqual(["1 move", "5,000 moves"]);
});

test("the English stands where there is no code, an unknown one, or one that no longer says the same", () => {
  const record = worded("unverified", say("no_check"));
  const inRussian = (holder) => render(wordsIn(holder, "unverified"), ru, String);
  expect(inRussian(record)).toBe("у него нет проверки");
  expect(inRussian({ unverified: record.unverified })).toBe("it has no check");
  expect(inRussian({ ...record, unverifiedCoded: { code: "of_a_later_release" } })).toBe("it has no check");
  expect(inRussian({ ...record, unverified: "its check fails now" })).toBe("its check fails now");
});

test("thousands of messages go on their lines in order", () => {
  const files = Array.from({ length: 20_000 }, (_, place) => `${place}.txt`);
  expect(english(inLines(files))).toBe(files.join("\n"));
});

test("a quoted command is set apart, unless that would lose a backtick", () => {
  expect(partsOf(say("common_check_fails", { check: "npm test" }))).toEqual(["", "npm test", expect.any(String)]);
  expect(partsOf(say("common_check_fails", { check: "echo `id`" }))).toEqual([expect.stringContaining("`echo `id``")]);
  expect(partsOf("a `server's` words")).toEqual(["a `server's` words"]);
});
