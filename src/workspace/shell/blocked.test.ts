import { expect, test } from "vitest";
import { folder } from "../../../test/support/folders.ts";
import { listener } from "../../../test/support/shell.ts";
import { hidesFailures, whatWasBlocked } from "./blocked.ts";

const strict = () => ({ root: folder(), lacksSockets: true });

test.each([
  ["npm error code EAI_AGAIN", "the network"],
  ["curl: (6) Could not resolve host: example.invalid", "the network"],
  ["[Errno -3] Temporary failure in name resolution", "the network"],
  ["fatal: Unable to create '/p/.git/index.lock': Read-only file system", "writing in .git"],
  ["Error: EROFS: read-only file system, mkdir '/usr/lib/x'", "a write to a protected place"],
  ["Error: listen EPERM: operation not permitted /tmp/tsx-0/7.pipe", "local sockets"],
  ["psql: error: could not create socket: Operation not permitted", "local sockets"],
  ["Could not self-attach to current VM using external process", "local sockets"],
  ["ConnectionRefusedError: [Errno 111] Connection refused", "a connection to this machine's ports"],
])("%s is the sandbox's doing", (output, what) => {
  expect(whatWasBlocked(output, strict())).toEqual(what);
});

test.each([
  "AssertionError: expected 404 to be 200",
  "bash: line 1: ./run.sh: Permission denied",
  "Error: Cannot find module 'net-tools'",
  "ModuleNotFoundError: No module named 'socketio'",
  "Error: connect ECONNREFUSED 127.0.0.1:65536",
])("%s is an ordinary failure", (output) => {
  expect(whatWasBlocked(output, strict())).toBeUndefined();
});

test("a refused port is the sandbox's doing where the host listens on it, however the client words it", async () => {
  const { port } = await listener();
  for (const output of [
    `connection to server at "localhost" (127.0.0.1), port ${port} failed: Connection refused`,
    `Could not connect to Redis at 127.0.0.1:${port}: Connection refused`,
    `[Errno 111] Connect call failed ('127.0.0.1', ${port})`,
  ]) {
    expect(whatWasBlocked(output, strict())).toContain(`port ${port}`);
  }
});

test("a pipe can hide a failure, but a search for an error's name is none", () => {
  expect(["npm install | tail", "npm test", "grep -r EROFS . | head"].map(hidesFailures)).toEqual([true, false, false]);
});

test.each([
  ["touch: /Users/a/x: Operation not permitted", /protected/],
  ["mktemp: mkstemp failed on /var/folders/ab/c/T/tmp.x: Operation not permitted", /protected/],
  ["Error: EPERM: operation not permitted, open '/p/.env'", /protected/],
  ["PermissionError: [Errno 1] Operation not permitted: '/Users/a/.cache'", /protected/],
  ["fatal: Unable to create '/p/.git/index.lock': Operation not permitted", /\.git/],
  ["[Errno 8] nodename nor servname provided, or not known", /network/],
  ["Error: connect EPERM 192.0.2.1:443", /network/],
  ["Error: listen EPERM: operation not permitted 127.0.0.1:3000", /local sockets/],
  ["listen tcp 127.0.0.1:0: bind: operation not permitted", /local sockets/],
  ["    self.socket.bind(self.server_address)\nPermissionError: [Errno 1] Operation not permitted", /local sockets/],
])("on macOS, %s is the sandbox's doing", (output, what) => {
  expect(whatWasBlocked(output, strict(), "darwin")).toMatch(what);
});

test("a socket that the host has is named, however the client words it", async () => {
  const path = `${folder()}/db.sock`;
  const said = () =>
    whatWasBlocked(`Can't reach the server through socket '${path}' (2)`, { ...strict(), lacksSockets: false });
  expect(said()).toBeUndefined();
  await listener(path);
  expect(said()).toBe("a socket of this machine");
});
