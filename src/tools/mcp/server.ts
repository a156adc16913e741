/** An entry of the usual `mcpServers` settings. */
export type McpServer = StdioServer | HttpServer;

export interface StdioServer {
  command: string;
  args?: string[];
  env?: Record<string, string>;
  cwd?: string;
}

export interface HttpServer {
  url: string;
  /** `sse` for the older transport. Otherwise that is tried only where Streamable HTTP is refused. */
  type?: string;
  headers?: Record<string, string>;
  /** For `waymark mcp login`, where the server does not let a client register itself. `scopes` are parted by spaces. */
  oauth?: { clientId?: string; clientSecret?: string; callbackPort?: number; scopes?: string };
}
