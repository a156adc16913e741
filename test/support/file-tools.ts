import fs from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { projectTools } from "../../src/tools/index.ts";
import { openProject } from "../../src/workspace/project.ts";
import { folder } from "./folders.ts";

/** Calls tools as the engine does. A call that needs consent returns `{ consent }` and does not run. */
export function caller(tools, extra = {}) {
  const seen = new Map();
  const granted = { prefixes: [], hosts: [], secrets: [] };
  const signal = new AbortController().signal;
  const context = {
    room: 32_000,
    callId: "c",
    session: "s",
    mode: "agent",
    signal,
    limits: [],
    granted,
    seen,
    ...extra,
  };
  async function call(name, args = {}) {
    const tool = tools.find((candidate) => candidate.name === name);
    const invalid = tool.validate(args);
    if (invalid) return { invalid };
    const action = await tool.prepare(args, context);
    if (!action.run) return action;
    if (action.consent) return { consent: action.consent };
    const result = await action.run();
    for (const [path, hash] of Object.entries(result.seen ?? {})) seen.set(path, hash);
    return { ...result, writes: action.writes };
  }
  return { call, context };
}

/** The project's tools on a workspace. */
export function toolsIn(workspace, limits = []) {
  const { call, context } = caller(workspace.tools, { limits });
  return {
    call,
    context,
    workspace,
    root: workspace.root,
    bytes: (path) => fs.readFileSync(join(workspace.dir, path)),
    text: (path) => fs.readFileSync(join(workspace.dir, path), "utf8"),
    link: (path, target) => fs.symlinkSync(target, join(workspace.dir, path)),
    read: (path, range) => call("read_file", { path, ...range }),
    edit: (path, old_text, new_text, all) => call("edit_file", { path, old_text, new_text, all }),
    write: (path, content) => call("write_file", { path, content }),
  };
}

/** The project's tools on a new folder with these files, or on the folder at this path. */
export function project(files = {}, { limits, ...options } = {}) {
  const root = typeof files === "string" ? files : folder(files);
  const env = { PATH: process.env.PATH, HOME: folder() };
  const workspace = openProject({ root, state: folder(), env, toolsFor: projectTools, ...options });
  onTestFinished(() => workspace.close());
  return toolsIn(workspace, limits);
}

/** A web server on loopback for one test. `paths` lists what it was asked for. */
export async function webServer(answer) {
  const paths = [];
  const server = createServer((request, response) => {
    paths.push(request.url);
    answer(request, response);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(close);
  const host = `127.0.0.1:${server.address().port}`;
  return { host, url: `http://${host}`, paths, close };
}
