import type * as z from "zod";
import { isObject, type JsonObject, mapValues } from "../../text/json.ts";
import { groupSchema, whyUnsupported } from "../settings/hooks.ts";
import { mcpServer, type WrittenServer } from "../settings/schema.ts";

// Other agents' hooks and servers, put into the shape of Waymark's settings.

export type HookGroup = z.output<typeof groupSchema>;

/** A hook's `group` holds just that hook. */
export type Entry =
  | { kind: "server"; name: string; server: WrittenServer }
  | { kind: "hook"; event: string; group: HookGroup }
  | { kind: "unusable"; what: string; why: string };

const TURNED_OFF = "it is turned off there";
/** Without these a server would not work, or would offer tools that the user has ruled out. */
const UNSUPPORTED_FIELDS = ["headersHelper", "envFile", "enabled_tools", "disabled_tools"];
const TRANSPORTS = /^(stdio|sse|http|streamable-?http)$/i;

export function serversIn(servers: unknown, turnedOff: unknown[] = []): Entry[] {
  if (!isObject(servers)) return wrongShape(servers, "The MCP servers");
  return Object.entries(servers).map(([name, given]): Entry => {
    const unusable = (why: string): Entry => ({ kind: "unusable", what: `MCP server ${name}`, why });
    if (!isObject(given)) return unusable("it is not an object");
    if (given.disabled === true || given.enabled === false || turnedOff.includes(name)) return unusable(TURNED_OFF);
    const field = UNSUPPORTED_FIELDS.find((field) => given[field] !== undefined && `${given[field]}` !== "");
    if (field) return unusable(`Waymark has no ${field}`);
    if (typeof given.type === "string" && !TRANSPORTS.test(given.type)) return unusable(`its type is ${given.type}`);
    const { data: server, error } = mcpServer.safeParse(withOurVariables(translated(given)));
    return server ? { kind: "server", name, server } : unusable(firstProblem(error));
  });
}

export function hooksIn(hooks: unknown, turnedOff = false): Entry[] {
  if (!isObject(hooks)) return wrongShape(hooks, "The hooks");
  return Object.entries(hooks).flatMap(([event, groups]) => {
    const unusable = (why: string): Entry => ({ kind: "unusable", what: `${event} hook`, why });
    // Codex keeps its own approvals beside the events.
    if (event === "state" && isObject(groups)) return [];
    if (!Array.isArray(groups)) return unusable("it is not a list");
    return groups.flatMap((given: unknown): Entry[] => {
      if (!isObject(given) || !Array.isArray(given.hooks)) return [unusable("it is not in Claude Code's format")];
      // A matcher that names only Codex's tool for edits would never fit.
      const matcher = /^\^?apply_patch\$?$/.test(`${given.matcher}`) ? "Edit|Write" : given.matcher;
      return given.hooks.map((hook: unknown): Entry => {
        const { data: group, error } = groupSchema.safeParse({ matcher, hooks: [hook] });
        if (!group) return unusable(firstProblem(error));
        const why = turnedOff ? TURNED_OFF : whyUnsupported(event, group.hooks[0] ?? {});
        return why ? unusable(why) : { kind: "hook", event, group };
      });
    });
  });
}

/** Codex's and Cursor's fields under Claude Code's names, which are Waymark's. */
function translated(given: JsonObject): JsonObject {
  const object = (value: unknown): JsonObject => (isObject(value) ? value : {});
  const passed = (Array.isArray(given.env_vars) ? given.env_vars : []).map((one) => (isObject(one) ? one.name : one));
  const env = { ...Object.fromEntries(passed.map((name) => [name, `\${${name}:-}`])), ...object(given.env) };
  const headers = {
    ...object(given.headers ?? given.http_headers),
    ...mapValues(object(given.env_http_headers), (name) => `\${${name}}`),
    ...(given.bearer_token_env_var ? { Authorization: `Bearer \${${given.bearer_token_env_var}}` } : {}),
  };
  const own = object(given.oauth ?? given.auth);
  const oauth = {
    clientId: own.clientId ?? own.client_id ?? own.CLIENT_ID,
    clientSecret: own.clientSecret ?? own.CLIENT_SECRET,
    callbackPort: own.callbackPort ?? own.callback_port,
    scopes: own.scopes ?? given.scopes,
  };
  const { command, args, cwd, url, type } = given;
  const unlessEmpty = (value: JsonObject): JsonObject | undefined =>
    JSON.stringify(value) === "{}" ? undefined : value;
  return {
    type,
    command,
    args,
    cwd,
    url,
    env: unlessEmpty(env),
    headers: unlessEmpty(headers),
    oauth: unlessEmpty(oauth),
  };
}

/** A server starts in the project, so that is where `.` leads. It also drops the fields that have no value. */
function withOurVariables(server: JsonObject): unknown {
  return JSON.parse(
    JSON.stringify(server, (_, value) => value ?? undefined)
      .replace(/\$\{(workspaceFolder|CLAUDE_PROJECT_DIR(:-\.)?)\}/g, ".")
      .replace(/\$\{(pathSeparator|\/)\}/g, "/")
      .replace(/\$\{userHome\}/g, () => `\${HOME}`),
  );
}

function wrongShape(value: unknown, what: string): Entry[] {
  return value === undefined || value === null ? [] : [{ kind: "unusable", what, why: "they are not an object" }];
}

function firstProblem({ issues: [issue] }: z.ZodError): string {
  const field = issue?.path.findLast((part) => typeof part === "string" && part !== "hooks");
  return `${field ? `its ${String(field)}` : "it"} ${issue?.message}`;
}
