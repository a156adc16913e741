import fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { folder, put, visibleFolder } from "../../../../../test/support/folders.ts";
import { dial, listener, ownSocket, shellIn } from "../../../../../test/support/shell.ts";
import { canConfineSockets } from "./landlock.ts";

const serve = (path) => `node -e 'net.createServer((s) => s.end("pong")).listen("${path}", () => console.log("up"))'`;
/** Prints how a connection to each path ends, once the file `go` is there. */
const dialAll = (paths) =>
  `echo waiting; until [ -e go ]; do sleep 0.05; done; node -e 'for (const path of process.argv.slice(1)) net.connect(path).on("error", (e) => console.log(e.code)).pipe(process.stdout)' ${paths.join(" ")}`;

describe.runIf(await canConfineSockets())("where the kernel can confine Unix sockets", () => {
  test.each(["plan", "agent"])("a command has its own in %s mode, and shares them in /tmp", async (mode) => {
    // A tool's folder in the host's /tmp would be mounted in the sandbox's, where nothing is then shared.
    const PATH = process.env.PATH.replace(/(^|:)\/tmp\/[^:]*/g, "");
    const run = shellIn(visibleFolder(), { home: visibleFolder(), env: { PATH } })[mode];
    expect((await run(`${ownSocket("s")}; ${ownSocket("/tmp/s")}`)).output).toBe("pongpong");
    await run(serve("/tmp/shared"), { background: true });
    await expect.poll(async () => (await run(dial("/tmp/shared"))).output, { timeout: 20_000 }).toBe("pong");
  });

  test.each([
    ["elsewhere", visibleFolder],
    ["in /tmp", folder],
  ])("with the project %s, sockets that the host opens while a command runs are out of reach", async (_, place) => {
    const [root, home, other] = [place(), visibleFolder(), visibleFolder()];
    const paths = [root, home, other].map((dir) => join(dir, "s"));
    const { job } = await shellIn(root, { home }).agent(
      `ln -s ${paths[2]} /tmp/link; ${dialAll([...paths, "/tmp/link"])}`,
      { background: true },
    );
    const listeners = await Promise.all(paths.map(listener));
    put(root, { go: "" });
    await expect.poll(() => job.code, { timeout: 20_000 }).toBe(0);
    expect(job.output.text().match(/^E[A-Z]+$/gm)).toHaveLength(4);
    expect(listeners.map(({ connections }) => connections)).toEqual([0, 0, 0]);
  });

  test("the user's variables reach the command, but not the program that confines it", async () => {
    const root = folder({ "Early.pm": 'open my $file, ">", "ran"; 1;' });
    const { agent } = shellIn(root, { env: { PERL5LIB: root, PERL5OPT: "-MEarly", _A: "b", LC_ALL: "C" } });
    expect((await agent("echo $PERL5OPT $_A; mkdir d e; touch d/f; ln d/f e/f")).output).toBe("-MEarly b");
    expect(fs.readdirSync(root).sort()).toEqual(["Early.pm", "d", "e"]);
  });
});

test("otherwise there are none until the user allows them, and never in Plan mode", async () => {
  const path = join(visibleFolder(), "s");
  const host = await listener(path);
  const { agent, plan } = shellIn(folder(), { env: { WAYMARK_SANDBOX: "no-sockets" } });
  expect((await agent(ownSocket("/tmp/a"))).blocked).toBe("local sockets");
  expect((await agent(dial(path))).blocked).toBe("local sockets");
  expect((await plan(dial(path), { sockets: true })).blocked).toBe("local sockets");
  expect(host.connections).toBe(0);
  expect((await agent(ownSocket("/tmp/b"), { sockets: true })).output).toBe("pong");
  const { port } = await listener();
  expect((await agent(dial(port), { sockets: true })).blocked).toContain("port");
});
