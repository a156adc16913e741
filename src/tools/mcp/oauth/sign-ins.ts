import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { OAuthClientInformationMixed, OAuthDiscoveryState, OAuthTokens } from "@modelcontextprotocol/client";
import { objectIn } from "../../../text/json.ts";
import { writeAtomic } from "../../../workspace/files/content/atomic.ts";

/** All that a refresh needs. It goes only to the authorization server that issued the tokens. */
export interface SignIn {
  tokens: OAuthTokens;
  client: OAuthClientInformationMixed;
  discovery: OAuthDiscoveryState;
  resource?: string;
}

/**
 * One server's sign-in. It is kept by address, so a project cannot get a token by reusing a server's name, and in the
 * state folder, which the sandbox and the file tools do not show.
 */
export class StoredSignIn {
  readonly #file: string;

  constructor(state: string, url: string) {
    const address = URL.canParse(url) ? new URL(url).href : url;
    this.#file = join(state, "sign-ins", `${createHash("sha256").update(address).digest("hex").slice(0, 32)}.json`);
  }

  /** A damaged file counts as none, so that signing in again mends it. */
  read(): SignIn | undefined {
    const stored = existsSync(this.#file) ? objectIn(readFileSync(this.#file, "utf8")) : undefined;
    return stored?.tokens && stored.client && stored.discovery ? (stored as unknown as SignIn) : undefined;
  }

  write(signIn: SignIn): void {
    mkdirSync(dirname(this.#file), { recursive: true, mode: 0o700 });
    writeAtomic(this.#file, JSON.stringify(signIn), { mode: 0o600 });
  }

  remove(): void {
    rmSync(this.#file, { force: true });
  }
}
