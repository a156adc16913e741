import { readdirSync, statSync, truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { machine } from "../support/cli.ts";
import { folder } from "../support/folders.ts";
import { modelServer } from "../support/model-server.ts";

test("compiled code is kept after the first start and reused, and a damaged file is replaced", async () => {
  const model = await modelServer(() => ({ text: "Hello." }));
  const state = folder();
  const { run } = await machine({ model, env: { WAYMARK_HOME: state } });
  const ask = async () => expect(await run(["ask", "Hi"])).toMatchObject({ code: 0, stdout: "Hello.\n" });

  await ask();
  const file = `${state}/compiled/${readdirSync(`${state}/compiled`)[0]}`;
  const { ino, size } = statSync(file);
  await ask();
  expect(statSync(file).ino).toBe(ino);

  truncateSync(file, size - 1000);
  await ask();
  expect(statSync(file).ino).not.toBe(ino);
});
