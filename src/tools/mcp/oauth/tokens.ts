import { type AuthProvider, OAuthError, OAuthErrorCode, refreshAuthorization } from "@modelcontextprotocol/client";
import type { SignIn, StoredSignIn } from "./sign-ins.ts";

const PATIENCE_MS = 10_000;
const REFUSALS: string[] = [
  OAuthErrorCode.InvalidGrant,
  OAuthErrorCode.InvalidClient,
  OAuthErrorCode.UnauthorizedClient,
];

export class SignInNeeded extends Error {}

/** For authorization servers. It carries none of the headers that are set for the MCP server. */
export const boundedFetch: typeof fetch = (address, init) =>
  fetch(address, { ...init, signal: AbortSignal.timeout(PATIENCE_MS) });

/** Gives a connection the stored token, and refreshes it. It never starts a sign-in, so no run waits for a browser. */
export function tokensFrom(stored: StoredSignIn): AuthProvider {
  let sent: string | undefined;
  let refreshing: Promise<void> | undefined;
  return {
    async token() {
      sent = stored.read()?.tokens.access_token;
      return sent;
    },
    onUnauthorized() {
      refreshing ??= refresh(stored, sent).finally(() => {
        refreshing = undefined;
      });
      return refreshing;
    },
  };
}

async function refresh(stored: StoredSignIn, refused: string | undefined): Promise<void> {
  const renewedElsewhere = (): boolean => (stored.read()?.tokens.access_token ?? refused) !== refused;
  if (renewedElsewhere()) return;
  const signIn = stored.read();
  const refreshToken = signIn?.tokens.refresh_token;
  if (!signIn || !refreshToken) throw new SignInNeeded();
  try {
    const tokens = await renew(signIn, refreshToken);
    // The user may have signed out meanwhile.
    if (stored.read()) stored.write({ ...signIn, tokens: { refresh_token: refreshToken, ...tokens } });
  } catch (error) {
    if (!(error instanceof OAuthError && REFUSALS.includes(error.code))) throw error;
    // A refresh token may be good for one use, which another process has just made of it.
    if (!renewedElsewhere()) throw new SignInNeeded();
  }
}

function renew({ discovery, client, resource }: SignIn, refreshToken: string): Promise<SignIn["tokens"]> {
  return refreshAuthorization(discovery.authorizationServerUrl, {
    metadata: discovery.authorizationServerMetadata,
    clientInformation: client,
    refreshToken,
    resource,
    fetchFn: boundedFetch,
  });
}
