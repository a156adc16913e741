import { execFileSync } from "node:child_process";
import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, currentStep, done, eventsOf, scriptedAgent, together } from "../../../test/support/agents.ts";
import { folder, put } from "../../../test/support/folders.ts";
import { Database } from "../../store/database.ts";
import { iconv } from "../../text/decode.ts";

const boxes = (signs, more = "") =>
  `${[...signs].map((sign, at) => `- [${sign}] Part ${"ABC"[at]}\n`).join("")}${more}`;
const write = (path, content) => call("write_file", { path, content });
const edit = (old_text, new_text) => [
  call("read_file", { path: "tasks.md" }),
  call("edit_file", { path: "tasks.md", old_text, new_text }),
];

async function ticking(content, script, { path = "tasks.md", project = folder(), ...options } = {}) {
  put(project, { [path]: content });
  const made = scriptedAgent(script, { project, ...options });
  const bytes = () => readFileSync(join(project, path));
  const open = () => made.agent.importPlan(bytes(), { path });
  const { session } = await open();
  const apply = async (course = {}) =>
    session.apply({ revision: (await session.view()).plan.revision, tick: true, ...course }).result;
  const warnings = async () =>
    (await eventsOf(session, "notice")).flatMap(({ level, text }) => (level === "warning" ? text : []));
  return { ...made, project, session, apply, open, bytes, warnings, read: () => bytes().toString() };
}

const russian = (sign) =>
  `# План работ\r\n\r- [${sign}] Добавить корзину покупателя [ ]  \r\n  - [${sign}] Проверить её работу\n  - [x] Готово\n- [ ] Посчитать общую сумму`;
const cursor = (status) =>
  `---\r\nname: Shop\r\ntodos:\r\n  - id: a\r\n    content: "status: pending"\r\n    status: ${status} # now\r\n  - id: b\r\n    content: B\r\n    status: pending\r\n---\r\n`;
test.each([
  ["UTF-8 with a BOM", "tasks.md", (sign) => Buffer.from(`\ufeff${boxes(`${sign} `)}`), " ", "x"],
  ["UTF-16", "tasks.md", (sign) => Buffer.from(`\ufeff${russian(sign)}`, "utf16le"), " ", "x"],
  ["Windows-1251", "tasks.md", (sign) => iconv().encode(russian(sign), "cp1251"), " ", "x"],
  ["capital ticks", "tasks.md", (sign) => Buffer.from(boxes(`${sign} X`)), " ", "X"],
  ["ballot boxes", "tasks.md", (sign) => Buffer.from(`${sign} One\n☐ Two\n`), "☐", "☑"],
  [
    "a Kiro task under way",
    ".kiro/specs/a/tasks.md",
    ([own, sub]) =>
      Buffer.from(
        `# Implementation Plan\n\n- [${own}] 1. A\n  - [${sub}] 1.1 B\n  - [ ]* 1.2 C\n  - _Requirements: 1.1_\n- [ ] 2. D\n`,
      ),
    "- ",
    "xx",
  ],
  [
    "Task Master's JSON on one line",
    "tasks.json",
    ([own, sub]) =>
      Buffer.from(
        JSON.stringify({
          tasks: [
            { id: 1, title: "Ä", status: own, subtasks: [{ id: 1, title: "B", status: sub }] },
            { id: 2, title: "C", status: "pending" },
          ],
        }),
      ),
    ["in-progress", "pending"],
    ["done", "done"],
  ],
  ["Cursor's YAML", "shop.plan.md", (status) => Buffer.from(cursor(status)), "in_progress", "completed"],
])("a tick, its undo and its redo change no other byte: %s", async (_, path, file, before, after) => {
  const { apply, session, bytes } = await ticking(file(before), [done()], { path });
  await apply({ until: "1" });
  expect(bytes()).toEqual(file(after));
  await session.send({ type: "undo" });
  expect(bytes()).toEqual(file(before));
  await session.send({ type: "redo" });
  expect(bytes()).toEqual(file(after));
});

test("a tick is no step's change and no breach of limits, and the ticked file goes on in its session", async () => {
  const script = [write("a", "1"), done(), call("run_command", { command: "echo 2 > a" }), done(), done()];
  const { apply, session, read, open, warnings } = await ticking(boxes("   "), script, { limits: { only: ["a"] } });
  await apply({ until: "2" });
  expect(read()).toBe(boxes("xx "));
  expect((await open()).session.id).toBe(session.id);
  expect((await session.resume().result).outcome).toBe("completed");
  expect([read(), await warnings()]).toEqual([boxes("xxx"), []]);
  expect(await session.diff()).not.toContain("tasks.md");
});

test("the user's edits stay, a step is found where it has moved, and one that has gone is told of", async () => {
  const { apply, session, read, project, open, warnings } = await ticking(boxes("   "), [done(), done(), done()]);
  await apply({ until: "1" });
  put(project, { "tasks.md": "- [ ] Part A\n- [ ] New\n- [ ] Something else\n- [ ] Part B\n" });
  await session.resume().result;
  expect(read()).toBe("- [ ] Part A\n- [ ] New\n- [ ] Something else\n- [x] Part B\n");
  expect((await warnings()).at(-1)).toContain("no box for step 3");
  const again = await open();
  expect(again.session.id).not.toBe(session.id);
  expect(again.warnings.at(-1)).toContain(`--session ${session.id}`);
});

test("a file with no boxes, or one that is gone for a while, is told of and stops nothing", async () => {
  const plain = await ticking("1. One\n2. Two\n", [done(), done()]);
  await plain.apply();
  expect(await plain.warnings()).toEqual([expect.stringContaining("no box for steps 1, 2")]);

  const { apply, session, project, read, warnings } = await ticking(boxes("  "), [done(), done()]);
  await apply({ until: "1" });
  renameSync(join(project, "tasks.md"), join(project, "away"));
  expect((await session.resume().result).outcome).toBe("completed");
  expect(await warnings()).toEqual([expect.stringContaining("could not be ticked: it is not there")]);
  renameSync(join(project, "away"), join(project, "tasks.md"));
  await session.send({ type: "tick", on: true });
  expect(read()).toBe(boxes("xx"));
});

test("boxes that a step ticks are put back, and its edit is undone and redone beside later ticks", async () => {
  const script = [...edit(boxes("   "), boxes("x x").replace("A\n", "A\n  A note.\n")), done(), done()];
  const { apply, session, read, warnings } = await ticking(boxes("   "), script);
  await apply({ until: "2" });
  const noted = boxes("xx ").replace("A\n", "A\n  A note.\n");
  expect([read(), await warnings()]).toEqual([noted, [expect.stringContaining("The model marked step 3")]]);
  await session.send({ type: "undo", step: "1" });
  expect(read()).toBe(boxes(" x "));
  await session.send({ type: "redo" });
  expect(read()).toBe(noted);
});

test("a tick that a crash kept back is written on resume", async () => {
  const { apply, session, project, env, read } = await ticking(boxes(" "), [done()]);
  await apply();
  const db = new Database(join(env.WAYMARK_HOME, "waymark.db"));
  db.run(`DELETE FROM events WHERE seq > ${(await eventsOf(session, "record"))[0].seq}`);
  db.close();
  put(project, { "tasks.md": boxes(" ") });
  await (await scriptedAgent([], { project, env }).agent.openSession(session.id)).resume().result;
  expect(read()).toBe(boxes("x"));
});

test("parallel steps are ticked, and their commits hold only their own work", async () => {
  const project = folder({ "tasks.md": "" });
  const git = (...args) => execFileSync("git", args, { cwd: project, encoding: "utf8" });
  const file = (sign) =>
    ["A", "B", "C"].map((name) => `- [${sign}] ${name}\n  - after: none\n  - check: \`sleep 0.1\`\n`).join("");
  put(project, { "tasks.md": file(" ") });
  for (const words of ["init -q", "config user.name A", "config user.email a@example.com", "add .", "commit -qm Start"])
    git(...words.split(" "));
  const reply = (request) => together(write(currentStep(request), "1"), done());
  const { apply, read } = await ticking(file(" "), [reply, reply, reply], { project, commit: true, proof: false });
  const { records } = await apply({ parallel: 3 });
  expect(records.map(({ files }) => files.map(({ path }) => path))).toEqual([["s1"], ["s2"], ["s3"]]);
  expect([read(), git("status", "--short")]).toEqual([file("x"), " M tasks.md\n"]);
});

test("a plan from a file is saved, edited and applied, and the author's file is ticked", async () => {
  const project = folder({ "tasks.md": boxes("  ") });
  const read = (path) => readFileSync(join(project, path), "utf8");
  const { agent } = scriptedAgent([call("update_plan", { steps: [{ id: "s2", check: "true" }] }), done(), done()], {
    project,
  });
  const first = await agent.createSession();
  await first.planFrom(read("tasks.md"), { path: "tasks.md" }).result;
  expect((await agent.importPlan(read("tasks.md"), { path: "tasks.md" })).session.id).toBe(first.id);

  put(project, { "out.md": (await first.exportPlan()).replace("Part B", "Part B, with care") });
  const { session } = await agent.importPlan(read("out.md"), { path: "out.md" });
  await session.apply({ revision: 1, tick: true, until: "1" }).result;
  expect((await agent.importPlan(read("tasks.md"), { path: "tasks.md" })).session.id).toBe(session.id);
  await session.resume().result;
  expect(read("tasks.md")).toBe(boxes("xx"));
});
