import { randomBytes } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { folder } from "../../../test/support/folders.ts";
import { modelHub } from "../../../test/support/hub.ts";
import { openModel } from "../../../test/support/model-port.ts";
import { binariesFor } from "./machine.ts";

const WEIGHTS = Buffer.concat([Buffer.from("GGUF"), randomBytes(1_500_000)]);
const FILES = {
  "tiny-UD-Q4_K_M.gguf": Buffer.from("other"),
  "mmproj-Q4_K_M.gguf": Buffer.from("eyes"),
  "tiny-Q4_K_M.gguf": WEIGHTS,
};
const SAVED = "models/me/tiny/Q4_K_M/tiny-Q4_K_M.gguf";
/** These tests have no registry, so they end at the runtime's install. test/real covers what follows. */
const DOWNLOADED = { message: expect.stringContaining("npm could not install node-llama-cpp (No registry here)") };

function local(hub, { name = "local/hf:me/tiny:q4_k_m", state = folder(), env } = {}) {
  const PATH = folder({ npm: "#!/bin/sh\necho 'npm error No registry here' >&2\nexit 1\n" });
  fs.chmodSync(join(PATH, "npm"), 0o755);
  const opened = openModel(name, { state, env: { HF_ENDPOINT: hub?.url, PATH, ...env } });
  const holds = (path = SAVED) =>
    fs.existsSync(join(state, path)) && fs.readFileSync(join(state, path)).equals(WEIGHTS);
  return { ...opened, state, holds, prepare: (mayDownload = true) => opened.model.prepare(opened.hooks, mayDownload) };
}

it("names the sizes, and fetches nothing, until it may", async () => {
  const hub = await modelHub(FILES);
  const { prepare, ask, state } = local(hub);
  expect((await prepare(false)).what).toMatch(
    /^the model me\/tiny:Q4_K_M from 127.* \(2 MB\) and the runtime .* \d+ MB\)$/,
  );
  expect((await ask()).message).toContain("must first download");
  expect([hub.downloads, fs.readdirSync(state)]).toEqual([[], []]);
});

it("asks about the default model before it tells the hub anything", async () => {
  const hub = await modelHub(FILES);
  expect((await local(hub, { name: "local" }).prepare(false)).what).toMatch(/Qwen3.5-4B.*about 3 GB/);
  expect(hub.requests).toEqual([]);
});

it("downloads the named quantization with progress, once, and keeps the token from the storage", async () => {
  const hub = await modelHub(FILES);
  const { prepare, holds, live, state } = local(hub, { env: { HF_TOKEN: "mine" } });
  expect(await prepare()).toMatchObject(DOWNLOADED);
  expect(holds()).toBe(true);
  expect(live).toContainEqual(
    expect.objectContaining({ type: "status", text: "Downloading tiny-Q4_K_M.gguf (2 MB)", fraction: 1 }),
  );
  expect([hub.requests[1].authorization, hub.downloads[0].authorization]).toEqual(["Bearer mine", undefined]);
  expect((await prepare(false)).what).toMatch(/^the runtime/);
  expect([hub.requests.length, fs.readdirSync(join(state, "runtime"))]).toEqual([2, []]);
});

it.each([true, false])("goes on after a broken connection, where the server's knowing ranges is %s", async (ranges) => {
  const serve = (response, bytes, number) =>
    number > 1 ? response.end(bytes) : response.write(bytes.subarray(0, 700_000), () => response.socket.end());
  const hub = await modelHub(FILES, { ranges, serve });
  const { prepare, holds } = local(hub);
  expect(await prepare()).toMatchObject(DOWNLOADED);
  expect(holds()).toBe(true);
  expect(hub.downloads[1].range).toMatch(/^bytes=[1-9]\d*-$/);
});

it("goes on in a later run from where it was interrupted", async () => {
  const serve = (response, bytes, number) =>
    number > 1 ? response.end(bytes) : response.write(bytes.subarray(0, 9000));
  const hub = await modelHub(FILES, { serve });
  const first = local(hub);
  const interrupted = first.prepare();
  await vi.waitFor(() => expect(fs.statSync(join(first.state, `${SAVED}.part`)).size).toBe(9000), 20_000);
  first.abort();
  expect(await interrupted).toMatchObject({ cause: "aborted" });
  const second = local(hub, { state: first.state });
  expect(await second.prepare()).toMatchObject(DOWNLOADED);
  expect([second.holds(), hub.downloads[1].range]).toEqual([true, "bytes=9000-"]);
});

it("lets two runs download the same file at once", async () => {
  const hub = await modelHub(FILES);
  const first = local(hub);
  const results = await Promise.all([first.prepare(), local(hub, { state: first.state }).prepare()]);
  expect(results).toMatchObject([DOWNLOADED, DOWNLOADED]);
  expect(first.holds()).toBe(true);
});

it("throws away a file whose hash is wrong", async () => {
  const { prepare, state } = local(
    await modelHub(FILES, { serve: (response, bytes) => response.end(bytes.toReversed()) }),
  );
  expect((await prepare()).message).toContain("arrived damaged");
  expect(fs.readdirSync(join(state, SAVED, ".."))).toEqual([]);
});

it("fetches every part of a model that comes in several", async () => {
  const parts = ["m-Q4_K_M-00001-of-00002.gguf", "m-Q4_K_M-00002-of-00002.gguf"];
  const { prepare, holds } = local(
    await modelHub(Object.fromEntries(parts.map((part) => [`Q4_K_M/${part}`, WEIGHTS]))),
  );
  expect(await prepare()).toMatchObject(DOWNLOADED);
  expect(parts.map((part) => holds(join(SAVED, "..", part)))).toEqual([true, true]);
});

it.each([
  [{ status: 403 }, "local", "did not give out unsloth/Qwen3.5-4B-GGUF (403)"],
  [{ status: 401 }, "local/hf:me/typo", "check the name, and set HF_TOKEN"],
  [{}, "local/hf:me/tiny:Q2_K", "me/tiny has no Q2_K file: choose one of Q4_K_M."],
  [{}, "local/nowhere.gguf", "There is no file"],
  [{}, `local/${import.meta.filename}`, "is not a GGUF file"],
])("installs no runtime where the model cannot be had: %j %s", async (options, name, words) => {
  const { prepare, state } = local(await modelHub(FILES, options), { name });
  expect((await prepare()).message).toContain(words);
  expect(fs.readdirSync(state)).toEqual([]);
});

it("takes only the binaries that a machine can use", () => {
  expect(binariesFor({ platform: "linux", arch: "x64" })).toEqual(["linux-x64"]);
  expect(binariesFor({ platform: "linux", arch: "x64", gpu: "vulkan" })).toEqual(["linux-x64", "linux-x64-vulkan"]);
  expect(binariesFor({ platform: "darwin", arch: "arm64" })).toEqual(["mac-arm64-metal"]);
  expect(() => binariesFor({ platform: "freebsd", arch: "x64" })).toThrow("use Ollama");
});
