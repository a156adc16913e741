import { visibleLine } from "../../text/display.ts";
import { count } from "../../text/text.ts";
import { StoredSignIn } from "../../tools/mcp/oauth/sign-ins.ts";
import type { AgentOptions } from "../api.ts";
import { type AgentConfig, configure } from "../runtime/config.ts";
import { describeHook } from "../settings/hooks.ts";
import { loadSettings, type Settings } from "../settings/load.ts";
import { type OptionsInForce, settingsInForce } from "../settings/trust.ts";
import { importSettings } from "./index.ts";
import { holdsSecret } from "./secrets.ts";

interface Verdict {
  status: "ok" | "warning";
  summary: string;
  fix?: string[];
}

/** For `doctor`: the hooks and servers that are in use, and those that other agents have. It starts none of them. */
export function hookChecks(options: AgentOptions): Record<string, () => Promise<Verdict>> {
  // Wrong settings are another check's finding.
  const unlessUnreadable = (check: (options: AgentOptions) => Promise<Verdict>) => (): Promise<Verdict> =>
    check(options).catch(() => ({ status: "warning", summary: "Not known, since the settings cannot be read." }));
  return { Hooks: unlessUnreadable(hooks), MCP: unlessUnreadable(servers), Import: unlessUnreadable(others) };
}

async function settingsOf(
  options: AgentOptions,
): Promise<{ config: AgentConfig; inForce: OptionsInForce; all: Settings }> {
  const config = configure(options);
  const inForce = await settingsInForce(config).finally(() => config.store.close());
  return { config, inForce, all: (await loadSettings(config.root, config.env)).trusted };
}

function inUse(lines: string[], all: number): Verdict {
  const waiting = all > lines.length ? `, and ${all - lines.length} more once you trust the project's settings` : "";
  return { status: "ok", summary: `${lines.length || "None"} in use${waiting}`, fix: lines.map(visibleLine) };
}

async function hooks(options: AgentOptions): Promise<Verdict> {
  const { inForce, all } = await settingsOf(options);
  const lines = (inForce.hookList ?? []).map((hook) =>
    describeHook(holdsSecret(hook.command) ? { ...hook, command: `${hook.command.split(/[\s=]/)[0]} …` } : hook),
  );
  return inUse(lines, all.hookList?.length ?? 0);
}

async function servers(options: AgentOptions): Promise<Verdict> {
  const { config, inForce, all } = await settingsOf(options);
  const lines = Object.entries(inForce.mcpServers ?? {}).map(([name, server]) => {
    if ("command" in server) return `${name} runs ${server.command}`;
    const host = URL.canParse(server.url) ? new URL(server.url).host : "an address that is not valid";
    return `${name} connects to ${host}${new StoredSignIn(config.state, server.url).read() ? ", signed in" : ""}`;
  });
  return inUse(lines, Object.keys(all.mcpServers ?? {}).length);
}

async function others({ project = ".", env = process.env }: AgentOptions): Promise<Verdict> {
  const found = await importSettings({ project, env, dryRun: true });
  if (found.length === 0) return { status: "ok", summary: "No hooks or MCP servers of other agents were found." };
  const tally = (entries: typeof found): string =>
    Object.entries({ new: "not copied yet", present: "in Waymark's settings", "left out": "that cannot be copied" })
      .map(([status, words]) => [entries.filter((entry) => entry.status === status).length, words])
      .flatMap(([amount, words]) => (amount ? `${amount} ${words}` : []))
      .join(", ");
  const files = [...new Set(found.map(({ from }) => from))];
  return {
    status: "ok",
    summary: `Other agents have hooks or MCP servers in ${count(files.length, "file")}. See waymark import --dry-run.`,
    fix: files.map((file) => visibleLine(`${file}: ${tally(found.filter(({ from }) => from === file))}`)),
  };
}
