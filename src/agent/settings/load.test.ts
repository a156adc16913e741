import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { folder } from "../../../test/support/folders.ts";
import { stateFolder, userSettingsFile } from "./folders.ts";
import { loadSettings } from "./load.ts";

/** Settings are given as a file's content, or as a value to write as JSON. */
function load({ project, user, env }) {
  const file = (content) =>
    typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content);
  const root = folder({
    ...(project !== undefined && { "project/waymark.json": file(project) }),
    ...(user !== undefined && { "config/waymark/waymark.json": file(user) }),
  });
  return loadSettings(join(root, "project"), { HOME: root, XDG_CONFIG_HOME: join(root, "config"), ...env });
}

test("with no file and no variable there are no settings", async () => {
  expect(await load({ env: { WAYMARK_MODEL: "" } })).toEqual({ trusted: {}, untrusted: {}, warnings: [] });
});

test("variables come before the project's file, and that before the user's", async () => {
  const { trusted } = await load({
    env: { WAYMARK_MAX_MOVES: "1", WAYMARK_NEVER: "*.{a,b}, c" },
    project: { "max-moves": 2, context: "32k", never: "dist", neverRun: ["git push"] },
    user: { max_moves: 3, context: 3, tries: 3, never: [".env"] },
  });
  const limitSets = [{ never: [".env"] }, { never: ["dist"], never_run: ["git push"] }, { never: ["*.{a,b}", "c"] }];
  expect(trusted).toEqual({ maxMoves: 1, context: 32_000, tries: 3, limitSets });
});

test.each([
  '{ // why\n "$schema": "x", "model": null, /* and */ "tries": 2, }',
  '\ufeff{\r\n\u00a0\u00a0"tries": "2"\r\n}',
  '```json\n{"tries": 2}\n```\n',
  Buffer.from('\ufeff{"tries": 2}', "utf16le"),
])("a file saved as %j is read", async (project) => {
  expect(await load({ project })).toEqual({ trusted: { tries: 2 }, untrusted: { tries: 2 }, warnings: [] });
});

test.each(["", "// nothing yet\n"])("the file %j sets nothing", async (project) => {
  expect((await load({ project })).trusted).toEqual({});
});

test.each([
  ['{\n"tries": 2\n"wire": "tools"}', "line 3: this is not valid JSON: a comma is missing"],
  ['{\n"tries": 0}', 'line 2: "tries" must be a whole number above 0.'],
  ['{\n\n"wire": "json"}', 'line 3: "wire" must be "tools" or "schema".'],
  ['{"never": ["a",\n5]}', 'line 2: "never.1" must be text'],
  ['{"never": ["a"],\n"never": ["b"]}', 'line 2: "never" is set twice'],
  ['{"mcpServers": {\n"x": {}}}', 'line 2: "mcpServers.x" must have either a "command" or a "url".'],
  ["[]", "line 1: the settings must be an object"],
])("%j gets the file, the line and the cause", async (project, cause) => {
  await expect(load({ project })).rejects.toMatchObject({
    code: "invalid",
    message: expect.stringContaining(`waymark.json, ${cause}`),
  });
});

test("a wrong variable, a binary file and a huge one are named", async () => {
  await expect(load({ env: { WAYMARK_MAX_TOKENS: "lots" } })).rejects.toThrow(
    'WAYMARK_MAX_TOKENS must be a whole number above 0, but it is "lots".',
  );
  await expect(load({ user: Buffer.alloc(9) })).rejects.toThrow("it is not a text file");
  await expect(load({ user: " ".repeat(1_000_001) })).rejects.toThrow("larger than 1 MB");
});

test("an unknown key is a warning with the nearest name", async () => {
  const { warnings } = await load({ project: '{\n"modle": "a/b"}' });
  expect(warnings).toEqual([
    expect.stringContaining('line 2: "modle" is not a setting, and is ignored. Did you mean "model"?'),
  ]);
});

test("what starts a program, redirects the model or allows more counts only when trusted", async () => {
  const user = { model: "a/mine", only: ["src"], never: ["dist"], maxTokens: 10 };
  const mcpServers = { db: { command: "node", args: ["my server.js"], env: { PORT: 1 } } };
  const project = {
    model: "b/theirs",
    baseUrl: "http://b.test",
    maxTokens: 99,
    only: [],
    never: ["!dist/a"],
    allow: ["*"],
    mcpServers,
    tries: 5,
  };
  const { trusted, untrusted, guarded } = await load({ user, project });
  const limitSets = [{ only: ["src"], never: ["dist"] }, { never: ["!dist/a"] }];
  expect(untrusted).toEqual({ model: "a/mine", maxTokens: 10, tries: 5, limitSets });
  expect(trusted).toMatchObject({
    model: "b/theirs",
    allow: ["*"],
    limitSets,
    mcpServers: { db: { env: { PORT: "1" } } },
  });
  expect(guarded.settings).toEqual([
    "model: b/theirs",
    "baseUrl: http://b.test",
    "maxTokens: 99",
    "allow: *",
    'MCP server db runs node "my server.js" with PORT=1',
  ]);
});

test("limits and values that a variable overrides need no trust", async () => {
  const project = { model: "b/theirs", only: ["src/auth"] };
  const loaded = await load({ user: { only: ["src"] }, project, env: { WAYMARK_MODEL: "c/env" } });
  expect(loaded.guarded).toBeUndefined();
  expect(loaded.untrusted).toEqual({ model: "c/env", limitSets: [{ only: ["src"] }, { only: ["src/auth"] }] });
});

test("the hash follows the guarded values and nothing else", async () => {
  const hash = async (project) => (await load({ project })).guarded.hash;
  expect(await hash({ allow: ["make"], model: "a/b" })).toBe(await hash({ tries: 9, model: "a/b", allow: "make" }));
  expect(await hash({ allow: ["make"] })).not.toBe(await hash({ allow: ["make", "rm"] }));
});

test("variables are filled into MCP servers but never shown, and a server that lacks one is left out", async () => {
  const variable = (name) => `\${${name}}`;
  const mcpServers = {
    web: { url: `http://${variable("HOST:-mcp.test")}/`, headers: { Key: variable("TOKEN") } },
    files: { command: "serve", args: [`${variable("DIR")}/`] },
    off: { command: "serve", disabled: true },
  };
  const { trusted, guarded, warnings } = await load({ project: { mcpServers }, env: { TOKEN: "s3cret" } });
  expect(trusted.mcpServers).toEqual({ web: { url: "http://mcp.test/", headers: { Key: "s3cret" } } });
  expect(guarded.settings.join()).not.toContain("s3cret");
  expect(warnings).toEqual(['The MCP server "files" is left out, because DIR is not set.']);
});

test("WAYMARK_HOME is resolved, and its settings file is preferred where there is one", () => {
  const home = folder({ "waymark.json": "{}" });
  expect(stateFolder({ WAYMARK_HOME: "state" })).toBe(resolve("state"));
  expect(stateFolder({ WAYMARK_HOME: "~/state", HOME: "/h" })).toBe("/h/state");
  expect(stateFolder({ XDG_STATE_HOME: "/x" })).toBe("/x/waymark");
  expect(userSettingsFile({ WAYMARK_HOME: home, XDG_CONFIG_HOME: "/x" })).toBe(join(home, "waymark.json"));
  expect(userSettingsFile({ WAYMARK_HOME: folder(), XDG_CONFIG_HOME: "/x" })).toBe("/x/waymark/waymark.json");
});

test("a project can neither raise the budget of money nor get round it with a price", async () => {
  const user = { maxCost: "$2.50", prices: { "a/b": { input: 3, output: 15 } } };
  const project = { max_cost: 9, prices: { "a/b": { input: 0, output: 0 } } };
  const { untrusted, guarded } = await load({ user, project, env: { WAYMARK_PRICES: "c/d=1,2" } });
  expect(untrusted).toEqual({ maxCost: 2.5, prices: { ...user.prices, "c/d": { input: 1, output: 2 } } });
  expect(guarded.settings).toEqual(["maxCost: 9", 'prices: {"a/b":{"input":0,"output":0}}']);
  await expect(load({ env: { WAYMARK_MAX_COST: "1,5" } })).rejects.toThrow("must be an amount of US dollars");
  await expect(load({ user: { prices: { "a/b": { input: 1 } } } })).rejects.toThrow(/output/);
});
