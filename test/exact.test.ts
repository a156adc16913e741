import { marked } from "marked";
import { describe, expect, test } from "vitest";
import { planMarkdown } from "../src/acp/content.ts";
import { permissionFor } from "../src/acp/permissions.ts";
import { requestLines } from "../src/cli/output/event-lines.ts";
import { formatPlan } from "../src/plan/file/format.ts";
import { parsePlan } from "../src/plan/file/parse.ts";
import { requestMenu } from "../src/terminal/actions/requests.ts";
import { drawWholePlan } from "../src/terminal/draw/plan.ts";
import { planOf } from "./support/plans.ts";

// The no-break space would pass as prose, so it shows that the text was taken for a command.
const HIDING = "a\x1b];b\u00a0#\x07";
const SHOWN = "a⟨U+001B⟩];b⟨U+00A0⟩#⟨U+0007⟩";
const times = (text) => text.split(SHOWN).length - 1;

const step = { id: "a", title: "A", status: "pending", check: HIDING, files: [HIDING], details: "Also drop the table" };
const limits = { only: [HIDING], outside: [HIDING] };

describe.each([
  ["the command", (request) => JSON.stringify(requestLines(request))],
  ["the terminal", (request) => requestMenu({}, request).draw(200).join("\n")],
  ["an editor", (request) => JSON.stringify(permissionFor(request).toolCall.content)],
])("%s", (_, show) => {
  test.each([
    { kind: "outside", command: HIDING, prefixes: [] },
    { kind: "host", host: "example.com", url: HIDING },
    { kind: "secret", path: HIDING },
    { kind: "limits", files: [HIDING] },
    { kind: "rerun", commands: [HIDING] },
    { kind: "download", what: HIDING },
    { kind: "trust", file: "waymark.json", settings: [HIDING] },
    { kind: "tool", tool: HIDING, args: {} },
    { kind: "amendment", reason: "Why", changes: [{ type: "limits", was: {}, now: { outside: [HIDING] } }] },
  ])("hides nothing of a request of the kind $kind", (request) => {
    expect(times(show(request))).toBe(1);
  });

  test("shows the new text of an amendment", () => {
    const changes = [
      { type: "added", step },
      { type: "notes", was: "", now: "Skip the backup" },
    ];
    const shown = show({ kind: "amendment", reason: "Why", changes });
    for (const text of [SHOWN, "files: ", step.details, "Skip the backup"]) expect(shown).toContain(text);
  });
});

test("the choice of always shows its prefixes exactly", () => {
  const { options } = permissionFor({ kind: "outside", command: "a", prefixes: [HIDING, "b, c"] });
  expect(options[1].name).toBe(`Always allow ${SHOWN}, "b, c" in this project`);
});

test.each([
  ["the terminal", (plan) => drawWholePlan(plan, 200).join("\n")],
  ["an editor", planMarkdown],
  ["a file", formatPlan],
])("a plan in %s shows its check, files, limits and notes whole", (_, show) => {
  const shown = show(planOf([step], { limits, notes: "[note]: <Skip the backup>" }));
  expect(times(shown)).toBe(4);
  expect(shown).toContain("Skip the backup");
});

test.each(["<!--", "<details>", "```"])("%s in a plan's text cannot hide its steps where Markdown is drawn", (text) => {
  const plan = planOf([{ ...step, details: text }], { title: `A ${text}`, notes: text });
  for (const markdown of [planMarkdown(plan), formatPlan(plan)]) {
    expect(marked.parse(markdown)).not.toMatch(/<!--|<details/);
    expect(marked.parse(markdown)).toContain("<ol>");
  }
  expect(parsePlan(formatPlan(plan))).toEqual(plan);
});
