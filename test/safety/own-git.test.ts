import { delimiter } from "node:path";
import { expect, test } from "vitest";
import { command, finish, scene } from "../cli/scenes.ts";

/** A repository with a nested one, each of which names a program wherever git takes one, and a `git` of its own. */
const PLANT = `
  trip="touch $PWD/ran"
  for folder in sub .; do (
    mkdir -p $folder && cd $folder && git init -q && echo old > f && echo '* filter=x diff=x' > .gitattributes
    git add -A && git -c user.name=t -c user.email=t@example.invalid commit -qm Start && echo new > f
    for name in core.fsmonitor filter.x.clean filter.x.process diff.external diff.x.textconv; do
      git config $name "$trip; cat"
    done
  ) done
  mkdir bin && printf '#!/bin/sh\\n%s\\n' "$trip" > bin/git && chmod +x bin/git`;

test("Waymark's own git runs no program that a sandboxed command has planted in the project", async () => {
  const script = [command(PLANT), finish(), command("cat f"), finish()];
  const { run, cwd, has, model } = await scene(script, { ".env": "A=1" });
  const env = { PATH: [`${cwd}/bin`, "bin", process.env.PATH].join(delimiter) };
  expect((await run(["run", "Set up"], { env })).code).toBe(0);
  expect([has(".git/config"), has("bin/git")]).toEqual([true, true]);
  expect((await run(["run", "Review @diff"], { env })).code).toBe(0);
  expect(has("ran")).toBe(false);
  expect(model.requests[2].raw).toContain("-old\\n+new");
});
