import { randomUUID } from "node:crypto";
import { InvalidGrantError, InvalidTokenError } from "@modelcontextprotocol/sdk/server/auth/errors.js";
import { requireBearerAuth } from "@modelcontextprotocol/sdk/server/auth/middleware/bearerAuth.js";
import { mcpAuthRouter } from "@modelcontextprotocol/sdk/server/auth/router.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import express from "express";
import { webServer } from "../file-tools.ts";

/**
 * An MCP server and its authorization server, both the SDK's. Its user agrees to every sign-in until `refuses` is set,
 * and a refresh token is good for one use.
 */
export async function oauthServer() {
  const app = express();
  const { url: origin, paths } = await webServer(app);
  const [clients, challenges] = [new Map(), new Map()];
  const made = {
    url: `${origin}/mcp`,
    paths,
    clients,
    access: new Set(),
    refresh: new Set(),
    refreshes: 0,
    refuses: false,
  };
  const issue = () => {
    const tokens = { access_token: `access-${randomUUID()}`, refresh_token: randomUUID(), token_type: "Bearer" };
    made.access.add(tokens.access_token);
    made.refresh.add(tokens.refresh_token);
    return tokens;
  };
  const provider = {
    clientsStore: {
      getClient: (id) => clients.get(id),
      registerClient: (client) => clients.set(client.client_id, client) && client,
    },
    async authorize(_, { codeChallenge, redirectUri, state }, response) {
      const code = randomUUID();
      challenges.set(code, codeChallenge);
      const answer = made.refuses ? { error: "access_denied" } : { code };
      response.redirect(`${redirectUri}?${new URLSearchParams({ state, ...answer })}`);
    },
    challengeForAuthorizationCode: async (_, code) => challenges.get(code),
    exchangeAuthorizationCode: async () => issue(),
    async exchangeRefreshToken(_, token) {
      if (!made.refresh.delete(token)) throw new InvalidGrantError("Unknown refresh token");
      made.refreshes++;
      return issue();
    },
    async verifyAccessToken(token) {
      if (!made.access.has(token)) throw new InvalidTokenError("Unknown token");
      return { token, clientId: "", scopes: [], expiresAt: Date.now() / 1000 + 600 };
    },
    revokeToken: async (_, { token }) => void made.refresh.delete(token),
  };
  app.use(mcpAuthRouter({ provider, issuerUrl: new URL(origin), resourceServerUrl: new URL(made.url) }));
  const resourceMetadataUrl = `${origin}/.well-known/oauth-protected-resource/mcp`;
  app.all("/mcp", requireBearerAuth({ verifier: provider, resourceMetadataUrl }), async (request, response) => {
    if (request.method !== "POST") return void response.status(405).end();
    const server = new McpServer({ name: "tracker", version: "1" }, { instructions: "Ask whoami first." });
    server.registerTool("whoami", { annotations: { readOnlyHint: true } }, () => ({
      content: [{ type: "text", text: "a signed-in user" }],
    }));
    const transport = new StreamableHTTPServerTransport({ enableJsonResponse: true });
    await server.connect(transport);
    await transport.handleRequest(request, response);
  });
  return made;
}
