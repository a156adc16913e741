import { isAbsolute, join } from "node:path";
import type { Env } from "../paths.ts";
import type { Site } from "./sandbox.ts";

const CREDENTIALS_IN_HOME = `
  .ssh .gnupg .aws .azure .kube .docker .oci .password-store .pki .terraform.d/credentials.tfrc.json .vault-token
  .netrc .git-credentials .npmrc .yarnrc.yml .pypirc .pgpass .my.cnf .env .gem/credentials .cargo/credentials
  .cargo/credentials.toml .m2/settings.xml .gradle/gradle.properties .cache/huggingface/token .ollama/id_ed25519
  .claude .claude.json .codex .gemini .local/share/opencode .local/share/keyrings .mozilla .bash_history .zsh_history
  Library/Keychains Library/Cookies`;
const CREDENTIALS_IN_CONFIG =
  "waymark gh glab-cli gcloud git/credentials github-copilot op rclone sops google-chrome chromium";
const CREDENTIALS_OF_SYSTEM = "/run/secrets /etc/shadow /etc/ssl/private";
const CREDENTIAL_VARIABLES = "GOOGLE_APPLICATION_CREDENTIALS AWS_SHARED_CREDENTIALS_FILE KUBECONFIG GNUPGHOME";
const CACHE_VARIABLES = "XDG_CACHE_HOME CARGO_HOME GOPATH GOCACHE GOMODCACHE GRADLE_USER_HOME npm_config_cache";

function words(list: string): string[] {
  return list.trim().split(/\s+/);
}

function namedBy(variables: string, env: Env): string[] {
  return words(variables)
    .map((name) => env[name] ?? "")
    .filter(isAbsolute);
}

/** Waymark's state, and where credentials are usually kept. They need not exist. */
export function privatePlaces({ home, state, env }: Site): string[] {
  const configs = [join(home, ".config"), ...namedBy("XDG_CONFIG_HOME", env)];
  return [
    state,
    ...words(CREDENTIALS_IN_HOME).map((path) => join(home, path)),
    ...configs.flatMap((config) => words(CREDENTIALS_IN_CONFIG).map((path) => join(config, path))),
    ...words(CREDENTIALS_OF_SYSTEM),
    ...namedBy(CREDENTIAL_VARIABLES, env),
  ];
}

/** The caches that the user has moved. */
export function cacheFolders(env: Env): string[] {
  return namedBy(CACHE_VARIABLES, env);
}

export function cachesInHome(home: string): string[] {
  return words(".cache .npm .cargo .m2 .gradle go").map((path) => join(home, path));
}

/** Sends tools to the temp folder for their caches, where the home folder cannot be written. */
export function privateCaches(tmp: string): Env {
  const cache = join(tmp, ".cache");
  return { XDG_CACHE_HOME: cache, npm_config_cache: join(cache, "npm"), GOCACHE: join(cache, "go-build") };
}
