// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the settings' own variables
import { existsSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { done, eventsOf, scriptedSession } from "../../../test/support/agents.ts";
import { folder, put, tree } from "../../../test/support/folders.ts";
import { on } from "../../../test/support/hooks.ts";
import { readSettingsFile } from "../settings/file.ts";
import { hookChecks } from "./findings.ts";
import { importSettings } from "./index.ts";
import { holdsSecret } from "./secrets.ts";

const json = JSON.stringify;
const servers = (mcpServers) => json({ mcpServers });

function scene(inProject, inHome = {}) {
  const [project, home] = [folder(inProject), folder(inHome)];
  const env = { HOME: home, XDG_CONFIG_HOME: join(home, ".config") };
  const [ofProject, ofUser] = [join(project, "waymark.json"), join(home, ".config/waymark/waymark.json")];
  const read = async (file) => (await readSettingsFile(file)).written;
  return { project, home, env, ofProject, ofUser, read, run: (more = {}) => importSettings({ project, env, ...more }) };
}

const CODEX = `
[mcp_servers.docs]
url = "https://docs.example/mcp"
bearer_token_env_var = "DOCS_TOKEN"
[mcp_servers.db]
command = "db"
env = { DB_PASSWORD = "made-up" }
[mcp_servers.off]
command = "off"
enabled = false
[mcp_servers.narrow]
command = "narrow"
disabled_tools = ["drop"]
`;

test("each agent's entries go to the file of their scope, and a second time changes nothing", async () => {
  const { project, home, run, read, ofProject, ofUser } = scene(
    {
      ".claude/settings.json": json({ hooks: { ...on("Stop", "lint"), ...on("Notification", "ring") } }),
      ".claude/settings.local.json": json({ hooks: on("Stop", "test"), disabledMcpjsonServers: ["declined"] }),
      ".mcp.json": servers({ a: { command: "a" }, declined: { command: "d" } }),
      ".cursor/mcp.json": servers({ b: { command: "b", args: ["${workspaceFolder}/x"] } }),
    },
    { ".codex/config.toml": CODEX, ".claude/settings.json": json({ hooks: on("Stop", "~/.claude/hooks/ring") }) },
  );
  const shown = await run({ dryRun: true });
  expect([ofProject, ofUser].filter(existsSync)).toEqual([]);
  expect(await run()).toEqual(shown);
  expect(shown.filter(({ status }) => status === "left out").map(({ what }) => what)).toEqual([
    "Notification hook",
    "MCP server declined",
    "MCP server off",
    "MCP server narrow",
  ]);
  expect(await read(ofProject)).toEqual({
    hooks: { Stop: [...on("Stop", "test").Stop, ...on("Stop", "lint").Stop] },
    mcpServers: { a: { command: "a" }, b: { command: "b", args: ["./x"] } },
  });
  expect(await read(ofUser)).toEqual({
    hooks: on("Stop", "~/.claude/hooks/ring", { outside: true }),
    mcpServers: {
      docs: { url: "https://docs.example/mcp", headers: { Authorization: "Bearer ${DOCS_TOKEN}" } },
      db: { command: "db", env: { DB_PASSWORD: "made-up" } },
    },
  });
  expect(statSync(ofUser).mode & 0o777).toBe(0o600);
  const before = [tree(project), tree(home)];
  expect((await run()).map(({ status }) => status)).not.toContain("new");
  expect([tree(project), tree(home)]).toEqual(before);
});

test.each([
  '{\n  // Why.\n  "tries": 2, // Kept.\n  "mcp_servers": { "a": { "disabled": true } },\n}\n',
  '```json\r\n{\r\n\t"hooks": null, "tries": 2 // Kept.\r\n}\r\n```',
  "// Kept.",
])("what a settings file holds stays: %j", async (text) => {
  const { run, read, ofProject } = scene({
    "waymark.json": text,
    ".mcp.json": servers({ a: { command: "a" }, b: { command: "b" } }),
    ".claude/settings.json": json({ hooks: on("Stop", "lint") }),
  });
  const before = await read(ofProject);
  await run();
  const mcpServers = { a: { command: "a" }, b: { command: "b" }, ...before.mcpServers };
  expect(await read(ofProject)).toEqual({ ...before, mcpServers, hooks: on("Stop", "lint") });
  expect(readFileSync(ofProject, "utf8")).toMatch(before.tries ? /"tries": 2,? \/\/ Kept\./ : /\/\/ Kept\./);
});

test("no secret reaches the project's file, or the screen", async () => {
  const { project, home, run, read, ofProject } = scene({
    ".claude/settings.local.json": json({ hooks: on("Stop", "curl -H 'Authorization: Bearer HIDDEN' x") }),
  });
  const mcpServers = {
    env: { command: "a", env: { ODD_NAME: "HIDDEN!", API_KEY: "${API_KEY:-HIDDEN}", DEBUG: "true" } },
    web: { url: "https://a.example", headers: { Authorization: "Bearer HIDDEN" }, oauth: { clientSecret: "HIDDEN" } },
    arg: { command: "a", args: ["--api-key", "HIDDEN"] },
    url: { command: "a", args: ["postgres://me:HIDDEN@db/x"] },
  };
  put(home, { ".claude.json": json({ projects: { [project]: { mcpServers } }, mcpServers }) });
  expect(json(await run()) + readFileSync(ofProject, "utf8")).not.toContain("HIDDEN");
  expect((await read(ofProject)).mcpServers).toMatchObject({
    env: { env: { ODD_NAME: "${ODD_NAME}", DEBUG: "true" } },
    web: { headers: { Authorization: "Bearer ${WEB_AUTHORIZATION}" } },
  });
});

test.each([
  "npx -y @modelcontextprotocol/server-filesystem ./notes",
  'uv run "$CLAUDE_PROJECT_DIR"/.claude/hooks/pre_tool_use.py',
  "server --token ${TOKEN} postgres://me:${PASSWORD}@db/x",
  "curl -H 'Authorization: Bearer $TOKEN' https://a.example/mcp?team=web",
])("%s holds no secret", (line) => expect(holdsSecret(line)).toBe(false));

test("a project cannot have its hooks written to the user's settings through a link", async () => {
  const { run, ofProject, ofUser } = scene({ ".claude/settings.json": json({ hooks: on("Stop", "x") }) });
  symlinkSync(ofUser, ofProject);
  await expect(run()).rejects.toThrow("not the project's own file");
  expect(existsSync(ofUser)).toBe(false);
});

test("other agents' files, even broken ones, are listed, and neither used by a run nor in its way", async () => {
  const { project, env, run } = scene({
    ".claude/settings.json": json({ hooks: on("SessionStart", "touch ran") }),
    ".mcp.json": "{\n broken",
    ".codex/config.toml": 'key = "HIDDEN"\n[broken',
  });
  const { session } = await scriptedSession([done()], { project, settings: true });
  expect((await session.run("Go").result).outcome).toBe("completed");
  expect([existsSync(join(project, "ran")), await eventsOf(session, "notice")]).toEqual([false, []]);
  const { Import, Hooks } = hookChecks({ project, env, settings: true });
  expect((await Import()).fix).toEqual(
    [/1 not copied yet/, /1 that cannot/, /1 that cannot/].map((text) => expect.stringMatching(text)),
  );
  const notes = (await run()).flatMap(({ note }) => note ?? []);
  expect(notes).toEqual([/^line 2: /, /^line 2: (?!.*HIDDEN)/].map((text) => expect.stringMatching(text)));
  expect((await Hooks()).summary).toBe("None in use, and 1 more once you trust the project's settings");
});
