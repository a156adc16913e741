import fs from "node:fs";
import { expect, test } from "vitest";
import { call, done, eventsOf, scriptedAgent, scriptedSession } from "../../../test/support/agents.ts";
import { folder } from "../../../test/support/folders.ts";
import { examine } from "../doctor.ts";

async function sent(files, text, options = {}) {
  const project = folder(files);
  const { session, model } = await scriptedSession(() => done(), { project, ...options });
  await session.run(text).result;
  const told = (await eventsOf(session, "notice")).map((notice) => notice.text);
  return { text: model.requests[0].text, told, project, session };
}

test.each([
  ["Fix $ARGUMENTS.", '12 "a b" $1 $&', 'Fix 12 "a b" $1 $&.'],
  ["From $0 to $1, not $2.", "'a b' c", "From a b to c, not $2."],
  ["From $1 to $2 for $1.50, \\$1.", "it's c", "From it's to c for $1.50, \\$1."],
  ["$ARGUMENTS[1] in $HOME", "a b", "b in $HOME"],
  ["Open $FILE.", 'FILE="a b.ts"', "Open a b.ts."],
  ["---\narguments: [issue, branch]\n---\n$issue on $branch", "7 main", "7 on main"],
])("%j with %j", async (body, words, expected) => {
  const { text } = await sent({ ".claude/commands/git/fix.md": body }, `/git:fix ${words}`);
  expect(text).toContain(`\n\n${expected}\n</attachment>`);
});

test("an unknown word and a path stay text, and a broken command is refused", async () => {
  const files = { ".claude/commands/etc.md": "Expanded.", ".claude/commands/bad.md": "---\ndescription: x\n" };
  for (const text of ["/nope now", "/etc/hosts is wrong"])
    expect((await sent(files, text)).text).not.toContain("<attachment");
  await expect(sent({ ...files, ".cursor/commands/bad.md": "Other." }, "/bad")).rejects.toThrow(
    /bad.md has front matter with no closing/,
  );
});

test("a command runs no shell, and its @ paths have an import's reach", async () => {
  const outside = folder({ "a.md": "hunter2" });
  const body = `Status: !\`touch ran\`\n@notes.md @.env @${outside}/a.md @http://127.0.0.1:9/x`;
  const files = { ".claude/commands/go.md": body, "notes.md": "The notes.", ".env": "hunter2" };
  const { text, told, project } = await sent(files, "/go");

  expect(text).toMatch(/have not been run.*The notes/s);
  expect(text).not.toContain("hunter2");
  expect(told).toEqual([expect.stringMatching(/^.env.*secret/), expect.stringMatching(/outside the repository/)]);
  expect(fs.existsSync(`${project}/ran`)).toBe(false);
});

test("commands and skills are listed, the user's first, and doctor says which are in use", async () => {
  const HOME = folder({ ".codex/prompts/review.md": "---\ndescription: Mine\nargument-hint: [pr] [depth]\n---\nGo." });
  const project = folder({
    "AGENTS.md": "Hi.",
    "CLAUDE.md": "Hi.",
    ".claude/commands/review.md": "Theirs",
    ".cursor/commands/Tidy Up.md": "# Tidy the code\nNow.",
    ".claude/skills/ship/SKILL.md": "---\ndescription: Ships\ndisable-model-invocation: true\nmodel: x\n---\nGo.",
    ".claude/skills/lore/SKILL.md": "---\ndescription: Lore\nuser-invocable: false\n---\nGo.",
  });
  const { agent, env } = scriptedAgent([], { project, env: { HOME }, settings: true });
  expect(await agent.commands()).toMatchObject([
    { name: "review", description: "Mine", hint: "[pr] [depth]", file: "~/.codex/prompts/review.md" },
    { name: "ship" },
    { name: "tidy-up", description: "Tidy the code" },
  ]);

  const findings = await examine({ project, env, settings: true, model: "local" });
  const section = (name) => findings.find((finding) => finding.name === name).fix;
  expect(section("Instructions")).toEqual([
    "AGENTS.md (3 characters)",
    "Not in use: CLAUDE.md is the same as AGENTS.md.",
  ]);
  expect(section("Skills")).toContain("/ship: .claude/skills/ship/SKILL.md (not offered to the model; ignored: model)");
  expect(section("Commands")).toContain(
    "Not in use: .claude/commands/review.md gives way to ~/.codex/prompts/review.md.",
  );
});

test("a command that led to a plan still reaches its steps, as it was when it was called", async () => {
  const project = folder({ ".claude/commands/fix.md": "Fix issue $ARGUMENTS." });
  const plan = call("update_plan", { title: "Fix", steps: [{ title: "Mend it" }] });
  const { session, model, apply } = await scriptedSession([plan, done()], { project });
  await session.plan("/fix 12").result;
  fs.rmSync(`${project}/.claude`, { recursive: true });
  expect((await apply()).outcome).toBe("completed");
  expect(model.requests[1].text).toContain("Fix issue 12.");
  expect(await session.exportPlan()).toContain("## Task\n/fix 12\n\nFix issue 12.\n");
});
