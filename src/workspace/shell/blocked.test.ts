import { expect, test } from "vitest";
import { folder } from "../../../test/support/folders.ts";
import { listener } from "../../../test/support/shell.ts";
import { hidesFailures, whatWasBlocked } from "./blocked.ts";

test.each([
  ["npm error code EAI_AGAIN", "the network"],
  ["curl: (6) Could not resolve host: example.invalid", "the network"],
  ["[Errno -3] Temporary failure in name resolution", "the network"],
  ["fatal: Unable to create '/p/.git/index.lock': Read-only file system", "writing in .git"],
  ["Error: EROFS: read-only file system, mkdir '/usr/lib/x'", "a write to a protected place"],
  ["Error: listen EPERM: operation not permitted /tmp/tsx-0/7.pipe", expect.stringContaining("node --import tsx")],
  ["psql: error: could not create socket: Operation not permitted", "a socket"],
  ["ConnectionRefusedError: [Errno 111] Connection refused", "a connection to this machine's ports"],
])("%s is the sandbox's doing", (output, what) => {
  expect(whatWasBlocked(output, folder())).toEqual(what);
});

test.each([
  "AssertionError: expected 404 to be 200",
  "bash: line 1: ./run.sh: Permission denied",
  "Error: Cannot find module 'net-tools'",
  "ModuleNotFoundError: No module named 'socketio'",
  "Error: connect ECONNREFUSED 127.0.0.1:65536",
])("%s is an ordinary failure", (output) => {
  expect(whatWasBlocked(output, folder())).toBeUndefined();
});

test("a refused port is the sandbox's doing where the host listens on it, however the client words it", async () => {
  const { port } = await listener();
  for (const output of [
    `connection to server at "localhost" (127.0.0.1), port ${port} failed: Connection refused`,
    `Could not connect to Redis at 127.0.0.1:${port}: Connection refused`,
    `[Errno 111] Connect call failed ('127.0.0.1', ${port})`,
  ]) {
    expect(whatWasBlocked(output, folder())).toContain(`port ${port}`);
  }
});

test("a pipe can hide a failure, but a search for an error's name is none", () => {
  expect(["npm install | tail", "npm test", "grep -r EROFS . | head"].map(hidesFailures)).toEqual([true, false, false]);
});
