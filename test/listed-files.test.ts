import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { proving, writing } from "./proof/support.ts";
import { call, currentStep, done, lastText } from "./support/agents.ts";
import { folder } from "./support/folders.ts";
import { on } from "./support/hooks.ts";

const long = (word, lines) => `${word} and some more words\n`.repeat(lines);

it("sends what fits, which then counts as read, and only names the rest", async () => {
  const files = { "big.txt": long("big", 2000), "sub/fits.txt": long("fits", 60), "sub/AGENTS.md": "Use tabs." };
  const replies = [writing({ "sub/fits.txt": "new\n", "big.txt": "new\n" }), done()];
  const steps = [{ id: "a", files: ["big.txt", "sub/fits.txt", "new.txt"], replies }];
  const trial = await proving(files, steps, { context: 16_000 });
  await trial.apply();
  const [first, second] = trial.model.requests;
  expect(first.messages).toHaveLength(1);
  expect(first.text).toContain(files["sub/fits.txt"]);
  expect(first.text).toMatch(/big.txt is not shown.*2,000 lines.*new.txt is not shown: it does not exist.*Use tabs/s);
  expect(second.messages[0]).toEqual(first.messages[0]);
  expect([trial.read("sub/fits.txt"), trial.read("big.txt")]).toEqual(["new\n", files["big.txt"]]);
});

it("never sends a secret or a file outside, by name, link, folder or glob", async () => {
  const outside = folder({ "out.txt": "HUSH" });
  const files = { ".env": "HUSH", "conf/id_rsa": "HUSH", "conf/plain.txt": "open ``` text", "keys/a.pem": "HUSH" };
  const listed = [".env", "link.txt", "out.txt", "conf/", "keys/*", "*.txt", `${outside}/out.txt`, ".git/config"];
  const trial = await proving(files, [{ id: "a", files: listed, replies: [done()] }]);
  symlinkSync(".env", join(trial.root, "link.txt"));
  symlinkSync(join(outside, "out.txt"), join(trial.root, "out.txt"));
  await trial.apply();
  const [{ text }] = trial.model.requests;
  expect(text).not.toMatch(/HUSH|repositoryformatversion/);
  for (const name of [".env", "link.txt", "conf/id_rsa", "keys/a.pem"])
    expect(text).toContain(`${name} is not shown: it is a secret file`);
  expect(text).toContain("conf/plain.txt:\n````\nopen ``` text\n````");
});

it("sends nothing past a hook that guards reading", async () => {
  const hooks = on("PreToolUse", "exit 2", { matcher: "Read" });
  const trial = await proving({ a: "HUSH" }, [{ id: "a", files: ["a"], replies: [done()] }], { hooks });
  expect((await trial.apply()).outcome).toBe("completed");
  expect(trial.model.requests[0].text).not.toContain("HUSH");
});

it("sends a file as it is now: to the next step, after an undo, and after an edit during a pause", async () => {
  const steps = [
    { id: "a", files: ["f"], replies: [writing({ f: "second\n" })] },
    { id: "b", files: ["f", "g"], replies: [writing({ f: "third\n" }), call("list_files"), writing({ f: "last\n" })] },
  ];
  const trial = await proving({ f: "first\n", g: "still\n" }, steps, { maxMoves: 1 });
  await trial.apply();
  await trial.session.resume().result;
  expect(trial.lastTold()).toContain("f:\n```\nsecond\n```");
  await trial.session.send({ type: "undo" });
  await trial.session.resume().result;
  expect(trial.lastTold()).toContain("f:\n```\nsecond\n```");
  writeFileSync(join(trial.root, "f"), "mine\n");
  expect((await trial.session.resume().result).outcome).toBe("completed");
  expect(trial.lastTold()).toMatch(/have changed since.*\n\nf:\n```\nmine\n```$/);
  expect(trial.read("f")).toBe("last\n");
});

it("sends a parallel step its own copy's files again when its context restarts", async () => {
  const filling = { ...call("write_file", { path: "a", content: "in the copy\n" }), usage: { input: 15_900 } };
  const trial = await proving(
    { a: "in the project\n" },
    [
      { id: "a", after: [], files: ["a"], replies: [filling, done()] },
      { id: "b", after: [], files: ["b"], replies: [done()] },
    ],
    { context: 16_000 },
  );
  await trial.apply({ parallel: 2 });
  const requests = trial.model.requests.filter((request) => currentStep(request) === "a");
  expect(requests.map((request) => /a:\n```\n(.*)/.exec(lastText(request))?.[1])).toEqual([
    "in the project",
    "in the copy",
  ]);
});
