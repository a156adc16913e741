import fs from "node:fs";

const text = (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }] });
const object = { type: "object" };

const TOOLS = [
  { name: "look", description: "Reads.", inputSchema: object, annotations: { readOnlyHint: true } },
  ...["touch", "self", "crash", "hang", "answer"].map((name) => ({ name, inputSchema: object })),
];

/** What a small MCP server answers, if anything. It lists two tools a page; an unknown tool echoes its call. */
export function answer({ id, method, params }, tools = TOOLS) {
  const result = id === undefined ? undefined : resultOf(method, params, tools);
  return result && { jsonrpc: "2.0", id, result };
}

function resultOf(method, params, tools) {
  if (method === "initialize") {
    return { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: { name: "test", version: "1" } };
  }
  if (method === "tools/list") {
    const end = Number(params?.cursor ?? 0) + 2;
    return { tools: tools.slice(end - 2, end), nextCursor: end < tools.length ? String(end) : undefined };
  }
  switch (params.name) {
    case "touch":
      fs.writeFileSync("touched", "");
      return text("touched");
    case "self":
      return text({ pid: process.pid, env: process.env, cwd: process.cwd() });
    case "crash":
      console.error("Error: out of cheese");
      return process.exit(7);
    case "hang":
      return undefined;
    case "answer":
      return params.arguments;
    default:
      return text({ name: params.name, arguments: params.arguments });
  }
}
