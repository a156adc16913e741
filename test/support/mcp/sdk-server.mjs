import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

/** A server on the SDK whose tool `grow` adds another. */
export function growingServer() {
  const server = new McpServer({ name: "growing", version: "1" });
  const saying = (text) => ({ content: [{ type: "text", text }] });
  server.registerTool("grow", {}, () => {
    server.registerTool("grown", {}, () => saying("new"));
    return saying("grew");
  });
  return server;
}

if (process.argv[1] === import.meta.filename) serveStdio(growingServer, { legacy: process.argv[2] });
