import { randomUUID } from "node:crypto";
import { auth, extractWWWAuthenticateParams, type OAuthClientProvider } from "@modelcontextprotocol/client";
import { messageOf } from "../../../text/errors.ts";
import type { HttpServer } from "../server.ts";
import { within } from "../within.ts";
import { listenForCallback } from "./callback.ts";
import type { SignIn, StoredSignIn } from "./sign-ins.ts";
import { boundedFetch } from "./tokens.ts";

const WAIT_MINUTES = 5;

export interface LoginOptions {
  /** Gets the user to this page. */
  open(url: string): void;
  signal?: AbortSignal;
}

/** Signs in through the user's browser. An earlier sign-in is replaced only on success. Errors are phrases. */
export async function logIn(server: HttpServer, stored: StoredSignIn, { open, signal }: LoginOptions): Promise<void> {
  const { url: serverUrl, oauth = {} } = server;
  const { resourceMetadataUrl, scope } = await challengeOf(serverUrl);
  const state = randomUUID();
  const callback = await listenForCallback(state, oauth.callbackPort);
  try {
    const { clientId: client_id, clientSecret: client_secret } = oauth;
    const got: Partial<SignIn> = { client: client_id ? { client_id, client_secret } : undefined };
    const provider = providerFor(got, { redirectUrl: callback.url, state, open });
    const options = { serverUrl, resourceMetadataUrl, scope: oauth.scopes ?? scope, fetchFn: boundedFetch };
    await auth(provider, options).catch((error: unknown) => {
      if (got.client || !got.discovery) throw error;
      throw new Error(`Waymark could not register with it, so it may need oauth.clientId (${messageOf(error)})`);
    });
    const answer = await within(WAIT_MINUTES * 60_000, callback.answer, signal).catch(() => {
      throw new Error(signal?.aborted ? "it was interrupted" : `nobody signed in within ${WAIT_MINUTES} minutes`);
    });
    const authorizationCode = answer.get("code");
    if (!authorizationCode)
      throw new Error(
        `it was refused (${answer.get("error_description") ?? answer.get("error") ?? "no reason given"})`,
      );
    // Without `invalidateCredentials` the SDK reports a refused code, and does not start over.
    await auth(provider, { ...options, authorizationCode, iss: answer.get("iss") ?? undefined });
    const { tokens, client, discovery, resource } = got;
    if (!tokens || !client || !discovery) throw new Error("the server gave no token");
    stored.write({ tokens, client, discovery, resource });
  } finally {
    callback.close();
  }
}

/** Forgets the tokens, and asks their issuer to revoke them. It says whether the issuer did. */
export async function logOut(stored: StoredSignIn, { tokens, client, discovery }: SignIn): Promise<boolean> {
  stored.remove();
  const metadata = discovery.authorizationServerMetadata;
  const endpoint = metadata && "revocation_endpoint" in metadata && metadata.revocation_endpoint;
  if (typeof endpoint !== "string") return false;
  const { client_id, client_secret } = client;
  const token = tokens.refresh_token ?? tokens.access_token;
  const body = new URLSearchParams({ token, client_id, ...(client_secret && { client_secret }) });
  const response = await boundedFetch(endpoint, { method: "POST", body, redirect: "error" }).catch(() => undefined);
  return response?.ok ?? false;
}

/** A server's refusal of a request with no token says where its authorization server is described. */
async function challengeOf(url: string): Promise<ReturnType<typeof extractWWWAuthenticateParams>> {
  const response = await boundedFetch(url, {
    method: "POST",
    headers: { "content-type": "application/json", accept: "application/json, text/event-stream" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 0, method: "ping" }),
  });
  await response.body?.cancel();
  return extractWWWAuthenticateParams(response);
}

/** Keeps what the SDK learns in `got`. */
function providerFor(
  got: Partial<SignIn>,
  { redirectUrl, state, open }: { redirectUrl: string; state: string; open: LoginOptions["open"] },
): OAuthClientProvider {
  let verifier = "";
  return {
    redirectUrl,
    sdkLogger: {},
    clientMetadata: {
      client_name: "Waymark",
      redirect_uris: [redirectUrl],
      grant_types: ["authorization_code", "refresh_token"],
      response_types: ["code"],
      token_endpoint_auth_method: "none",
    },
    state: () => state,
    clientInformation: () => got.client,
    saveClientInformation: (client) => void Object.assign(got, { client }),
    tokens: () => undefined,
    saveTokens: (tokens) => void Object.assign(got, { tokens }),
    discoveryState: () => got.discovery,
    saveDiscoveryState: (discovery) => void Object.assign(got, { discovery }),
    saveResourceUrl: (resource) => void Object.assign(got, { resource }),
    codeVerifier: () => verifier,
    saveCodeVerifier(given) {
      verifier = given;
    },
    redirectToAuthorization(url) {
      // The server chooses this address, and the system would open any scheme.
      if (!/^https?:$/.test(url.protocol)) throw new Error("its sign-in page is not an http(s) address");
      open(url.href);
    },
  };
}
