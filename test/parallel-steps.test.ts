import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { command, finish, held, move, write } from "./cli/scenes.ts";
import { put, repository, tree } from "./support/folders.ts";
import { rateLimit } from "./support/model-server.ts";
import { meeting, planned, standing } from "./support/steps.ts";

const PARALLEL = ["--parallel", "4"];
const OUTSIDE = { outside_sandbox: true };

/** An independent step. */
const step = (id, replies, more = {}) => ({ id, after: [], replies, ...more });
/** One that writes a file named after it, and then gives these replies. */
const writer = (id, ...replies) => step(id, [write(id), ...replies], { check: `test -f ${id}` });
const eventsOf = ({ events }, kind) => events.filter(({ type }) => type === kind);

describe("merging", () => {
  test("steps work at once, unseen by each other, merge in plan order, and can be undone one by one", async () => {
    const { together } = meeting(2);
    const { plan, run, read, sent, copies } = await planned(
      [
        step("a", [command("sed -i s/a/A/ f"), together(command("cat f")), finish()], { check: "grep A f" }),
        step("b", [command("sed -i s/c/C/ f"), together(finish())], { check: "grep C f" }),
        { id: "last", replies: [finish()], check: "grep A f && grep C f" },
      ],
      { files: { f: "a\nb\nc\n" } },
    );
    const applied = await run("apply", plan, ...PARALLEL);
    expect(standing(applied)).toEqual({ a: "verified", b: "verified", last: "verified" });
    expect(eventsOf(applied, "record").map(({ record }) => record.step)).toEqual(["a", "b", "last"]);
    expect(sent("a")).toMatch(/Running beside you.*b \(Do b\).*A\nb\nc$/s);
    expect([read("f"), copies()]).toEqual(["A\nb\nC\n", []]);
    await run("undo", "a");
    expect(read("f")).toBe("a\nb\nC\n");
  });

  test("on a conflict the later step runs again on top, and asks first if it ran anything outside", async () => {
    const { together } = meeting(3);
    const append = (id, ...first) =>
      step(id, [...first, command(`echo ${id} >> f`), together(finish()), command(`echo ${id} >> f`), finish()]);
    const { plan, run, read, sent, copies } = await planned(
      [append("a"), append("b"), append("c", command("true", OUTSIDE))],
      {
        files: { f: "" },
      },
    );
    const { code, result } = await run("apply", plan, ...PARALLEL, "--allow", "true");
    expect([code, read("f"), copies()]).toEqual([3, "a\nb\n", []]);
    expect(result.requests).toMatchObject([{ kind: "rerun", step: "c", commands: ["true"] }]);
    expect(sent("b")).toContain("conflicted with other work in f");
    expect([(await run("resume", "--approve")).code, read("f")]).toEqual([0, "a\nb\nc\n"]);
  });

  test("a check that passes alone and fails once merged goes back to the model, which now sees the other's work", async () => {
    const { together } = meeting(2);
    const { plan, run, read, sent } = await planned(
      [
        step("rename", [command("mv old.sh new.sh"), together(finish())]),
        step(
          "use",
          [write("use.sh", ". ./old.sh\n"), together(finish()), command("echo . ./new.sh > use.sh"), finish()],
          {
            check: "sh use.sh",
          },
        ),
      ],
      { files: { "old.sh": "true\n" } },
    );
    const applied = await run("apply", plan, ...PARALLEL);
    expect(eventsOf(applied, "check_ended").map(({ passed }) => passed)).toEqual([true, false, true]);
    expect(sent("use")).toMatch(/merged.*check `sh use.sh` failed/s);
    expect([standing(applied).use, read("use.sh")]).toEqual(["verified", ". ./new.sh\n"]);
  });

  test("a step that breaks an earlier one's check and cannot mend it fails, and leaves the project", async () => {
    const { together } = meeting(2);
    const { plan, run, read, copies } = await planned([
      step("a", [write("a"), together(finish())], { check: "test ! -e b" }),
      writer("b", together(finish()), finish(), finish()),
    ]);
    expect(standing(await run("apply", plan, ...PARALLEL))).toEqual({ a: "verified", b: "failed" });
    expect([read("a"), read("b"), copies()]).toEqual(["text\n", undefined, []]);
  });

  test("a step that installs a dependency in its copy can install it again in the project", async () => {
    const install = command("mkdir -p node_modules/new; touch node_modules/new/index.js; echo new > package.txt");
    const { plan, run, sent } = await planned([
      step("add", [install, finish(), install, finish()], { check: "test -f node_modules/new/index.js" }),
      writer("b", finish()),
    ]);
    expect(standing(await run("apply", plan, ...PARALLEL))).toEqual({ add: "verified", b: "verified" });
    expect(sent("add")).toContain("Ignored files");
  });
});

describe("scheduling", () => {
  test("steps whose files overlap keep their order, and a failed step stops only what comes after it", async () => {
    const { plan, run, read, copies } = await planned([
      step("a", [write("src/a"), finish()], { files: ["src/**"] }),
      step("overlap", [finish()], { files: ["src/a"], check: "test -f src/a" }),
      writer("fails", finish("No.", { outcome: "failed" })),
      step("blocked", [], { after: ["fails"] }),
    ]);
    const applied = await run("apply", plan, ...PARALLEL);
    expect(standing(applied)).toEqual({ a: "completed", overlap: "verified", fails: "failed", blocked: "pending" });
    expect([applied.code, read("fails"), copies()]).toEqual([1, undefined, []]);
  });

  test("a rate limit that hits all parallel steps is waited out, and one that lasts leaves them resumable", async () => {
    const [brief, lasting] = [meeting(3), meeting(3)];
    const limited = (id) => writer(id, brief.together(rateLimit()), lasting.together(rateLimit(3600)), finish());
    const { plan, run, copies } = await planned(["a", "b", "c"].map(limited));
    const stopped = await run("apply", plan, ...PARALLEL);
    expect([standing(stopped), copies()]).toEqual([{ a: "in_progress", b: "in_progress", c: "in_progress" }, []]);
    expect(standing(await run("resume"))).toEqual({ a: "verified", b: "verified", c: "verified" });
  });

  test("with no sandbox the steps run in order, and the user is told why", async () => {
    const { plan, run } = await planned([writer("a", finish()), writer("b", finish())], {
      env: { WAYMARK_SANDBOX: "off" },
    });
    const applied = await run("apply", plan, ...PARALLEL);
    expect(eventsOf(applied, "notice")[0].text).toMatch(/run in order.*need the sandbox/);
    expect([applied.code, ...eventsOf(applied, "step_started").map(({ branch }) => branch)]).toEqual([0, false, false]);
  });
});

describe("stopping", () => {
  test("after a kill with three running, resume keeps their work and leaves no copy", async () => {
    const { together, met } = meeting(3);
    const never = new Promise(() => {});
    const { plan, start, run, copies, cwd } = await planned(
      ["a", "b", "c"].map((id) => writer(id, together(never), finish())),
    );
    const before = tree(cwd);
    const running = start("apply", plan, ...PARALLEL);
    await met;
    running.signal("SIGKILL");
    await running.ended;
    expect([tree(cwd), copies().length]).toEqual([before, 3]);
    expect(standing(await run("resume"))).toEqual({ a: "verified", b: "verified", c: "verified" });
    expect(copies()).toEqual([]);
  });

  test("a pause stops every parallel step, and one of them can be undone before the resume", async () => {
    const [a, b] = [held(finish()), held(finish())];
    const { plan, start, run, read, copies } = await planned([
      writer("a", a.replier),
      step("b", [write("first"), b.replier, write("second"), finish()]),
    ]);
    const running = start("apply", plan, ...PARALLEL);
    await Promise.all([a.asked, b.asked]);
    await run("resume", "--pause");
    for (const reply of [a, b]) reply.release();
    expect([(await running.ended).result.outcome, copies()]).toEqual(["paused", []]);
    await run("undo", "b");
    expect(standing(await run("resume"))).toEqual({ a: "verified", b: "completed" });
    expect([read("first"), read("second")]).toEqual([undefined, "text\n"]);
  });

  test("one parallel step asks a question while another amends the plan and ends", async () => {
    const amend = move("update_plan", {
      steps: [{ id: "added", title: "Do more", after: ["a"] }],
      reason: "It is needed.",
    });
    const script = [writer("a", amend, finish()), writer("asks", move("ask_user", { question: "Which?" }), finish())];
    const { plan, run, read, sent } = await planned(script, { later: { added: [write("added"), finish()] } });
    const waiting = await run("apply", plan, ...PARALLEL);
    expect([waiting.code, standing(waiting).a, read("asks")]).toEqual([3, "verified", undefined]);
    expect(standing(await run("resume", "The red one"))).toEqual({
      a: "verified",
      asks: "verified",
      added: "completed",
    });
    expect(sent("asks")).toContain("The red one");
  });
});

test("a copy sees the dependencies without changing them, and their links and path files lead to its own code", async () => {
  const cwd = repository({
    ".gitignore": "node_modules\n",
    "packages/lib/index.js": "exports.v = 1;\n",
    "src/v": "1\n",
  });
  // An editable install is a file in the environment that names the source folder by its absolute path.
  put(cwd, { "node_modules/dep/index.js": "// the dependency\n", ".venv/lib/app.pth": `${cwd}/src\n` });
  symlinkSync("../packages/lib", join(cwd, "node_modules/lib"));
  symlinkSync(join(cwd, "packages/lib"), join(cwd, "node_modules/absolute"));
  const before = tree(join(cwd, "node_modules/dep"));
  const linked = [
    move("read_file", { path: "node_modules/dep/index.js" }),
    command("sed -i s/1/2/ packages/lib/index.js; rm -r node_modules/dep"),
    finish(),
  ];
  const { plan, run, sent } = await planned(
    [
      step("linked", linked, { check: `node -e 'process.exit(require("lib").v + require("absolute").v - 4)'` }),
      step("editable", [command("echo 2 > src/v"), finish()], { check: 'grep 2 "$(cat .venv/lib/app.pth)/v"' }),
    ],
    { cwd },
  );
  const applied = await run("apply", plan, ...PARALLEL);
  expect(eventsOf(applied, "step_started").map(({ branch }) => branch)).toEqual([true, true]);
  expect(standing(applied)).toEqual({ linked: "verified", editable: "verified" });
  expect(sent("linked")).toContain("// the dependency");
  expect(tree(join(cwd, "node_modules/dep"))).toEqual(before);
});
