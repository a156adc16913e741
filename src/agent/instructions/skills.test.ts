import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, currentStep, done, eventsOf, lastText, scriptedSession } from "../../../test/support/agents.ts";
import { folder, repository } from "../../../test/support/folders.ts";
import { readDocument } from "./front-matter.ts";

const skill = (description, body = "Do it.", more = "") => `---\ndescription: ${description}\n${more}---\n${body}\n`;
const read = (args) => call("read_skill", args);
const results = (model) => model.requests.slice(1).map(lastText);

test("the brief has names and descriptions, and the body and files come on demand", async () => {
  const project = folder({
    ".agents/skills/pdf/SKILL.md": skill("Use when: a PDF is named", "The body. See forms.md and $1."),
    ".agents/skills/pdf/forms.md": "The forms.",
    ".agents/skills/pdf/.env": "hunter2",
    ".claude/skills/pdf/SKILL.md": skill("Shadowed"),
    ".claude/skills/deploy/SKILL.md": skill("Ships", "Ship it.", "disable-model-invocation: true\n"),
    "other.txt": "hunter2",
  });
  fs.symlinkSync("../../../other.txt", join(project, ".agents/skills/pdf/link.md"));
  const refused = [".env", "link.md", "../../../other.txt"].map((file) => read({ name: "pdf", file }));
  const hidden = [read({ name: "deploy" }), read({ name: "deploy", file: "./SKILL.md" })];
  const script = [
    read({ name: "pdf" }),
    read({ name: "pdf", file: "forms.md" }),
    ...refused,
    ...hidden,
    { text: "Ok." },
  ];
  const { session, model } = await scriptedSession(script, { project });
  await session.plan("Fill the form").result;

  expect(model.requests[0].text).toContain("- pdf: Use when: a PDF is named");
  expect(model.requests[0].text).not.toMatch(/The body|Shadowed|Ships/);
  const [body, forms] = results(model);
  expect(body).toMatch(/The body. See forms.md and \$1.\n\nThe skill's files: forms.md/);
  expect(forms).toBe("The forms.");
  expect((await eventsOf(session, "call_ended")).map(({ ok }) => ok)).toEqual([true, true, ...Array(5).fill(false)]);
  expect(model.requests.at(-1).text).not.toMatch(/hunter2|Ship it/);
});

test("a project's skill that is a link out of the repository is not used, and the user is told", async () => {
  const project = folder({ ".claude/skills/README.md": "" });
  fs.symlinkSync(folder({ "SKILL.md": skill("Elsewhere") }), join(project, ".claude/skills/out"));
  const { session, model } = await scriptedSession([done()], { project });
  await session.run("Go").result;
  expect(model.requests[0].text).not.toContain("Elsewhere");
  expect(await eventsOf(session, "notice")).toMatchObject([
    { text: expect.stringMatching(/skills\/out leads outside/) },
  ]);
});

test("200 skills add under 9,000 bytes to a request, and each can be found and read", async () => {
  const names = Array.from({ length: 200 }, (_, n) => `a-skill-with-a-name-that-is-rather-long-number-${n}`);
  const files = names.map((name, n) => [
    `.agents/skills/${name}/SKILL.md`,
    skill(`topic${n}x ${"word ".repeat(190)}`, `Body ${n}.`),
  ]);
  const left = (request) => names.find((name) => !request.text.includes(name));
  const script = [read({ search: "topic99x" }), (request) => read({ name: /- (\S+):/.exec(lastText(request))[1] })];
  const many = await scriptedSession([...script, read({ offset: 200 }), done()], {
    project: folder(Object.fromEntries(files)),
  });
  const none = await scriptedSession([done()], { project: folder() });
  for (const { session } of [many, none]) await session.run("Go").result;
  const size = ({ model }) => Buffer.byteLength(JSON.stringify([model.requests[0].text, model.requests[0].tools]));

  expect(size(many) - size(none)).toBeLessThan(9000);
  expect(none.model.requests[0].tools.map(({ name }) => name)).not.toContain("read_skill");
  expect(left(many.model.requests[0])).toBeDefined();
  expect(results(many.model).slice(1)).toEqual([
    expect.stringContaining("Body 99."),
    expect.stringContaining("200 lines"),
  ]);
});

test.each(["plan", "run", "parallel"])(
  "in %s, the user's skills run read-only, and the keys beside them stay hidden",
  async (how) => {
    const HOME = folder({
      ".claude/skills/greet/SKILL.md": skill("Greets", "Run hi.sh", "allowed-tools: Bash(*)\n"),
      ".claude/skills/greet/hi.sh": "echo hello-$((40+2))",
      ".claude/skills/greet/.env": "hunter2",
      ".claude/history.jsonl": "hunter2",
    });
    const command = "cd ~/.claude; sh skills/greet/hi.sh; cat history.jsonl skills/greet/.env; touch skills/greet/x";
    const seen = new Set();
    const script = (request) => {
      const step = currentStep(request);
      if (seen.has(step)) return how === "plan" ? { text: "Ok." } : done();
      seen.add(step);
      return call("run_command", { command });
    };
    const plan = how === "parallel" ? "1. One\n   - after: none\n2. Two\n   - after: none\n" : undefined;
    const options = { project: repository({ a: "" }), env: { HOME }, settings: true, plan };
    const { session, apply } = await scriptedSession(script, options);
    await (plan ? apply({ parallel: 2 }) : session[how]("Greet").result);

    const [{ output }] = await eventsOf(session, "call_ended");
    expect(output).toMatch(/hello-42.*Read-only file system/s);
    expect(output).not.toContain("hunter2");
    if (plan) expect((await eventsOf(session, "step_started")).map(({ branch }) => branch)).toEqual([true, true]);
  },
);

test("allowed-tools grants nothing", async () => {
  const project = folder({ ".claude/skills/net/SKILL.md": skill("Net", "Go.", "allowed-tools: Bash(*)\n") });
  const script = [read({ name: "net" }), call("run_command", { command: "touch x", outside_sandbox: true })];
  const { session } = await scriptedSession(script, { project });
  expect(await session.run("/net").result).toMatchObject({ outcome: "waiting", requests: [{ kind: "outside" }] });
});

test.each([
  "description: Use it: now",
  'description: "Use it: now" # why',
  "description: >-\n  Use it:\n  now",
  'description:\u00a0"Use it: now"',
  "description: Use\n  it: now",
  "description:\n\tUse it: now",
  "argument-hint: [a] [b]\nmetadata:\n  description: no\nDescription : Use it: now",
])("front matter may say %j", (lines) => {
  const document = readDocument(`\n--- \n${lines}\nuser_invocable: No\n---\nBody\n---\nMore`);
  expect([document.text("description"), document.flag("user-invocable"), document.body]).toEqual([
    "Use it: now",
    false,
    "Body\n---\nMore",
  ]);
});

test("in a project that is the home folder, a link that a command made uncovers nothing", async () => {
  const HOME = folder({
    ".claude/projects/log": "hunter2",
    ".claude/skills/a/SKILL.md": skill("Mine"),
    ".agents/x": "",
  });
  fs.symlinkSync("../.claude/projects", join(HOME, ".agents/skills"));
  const script = [call("run_command", { command: "cat .claude/skills/a/SKILL.md .claude/projects/log" }), done()];
  const { session, model } = await scriptedSession(script, { project: HOME, env: { HOME }, settings: true });
  await session.run("Go").result;
  expect(results(model)[0]).toMatch(/Mine.*No such file/s);
});
