import { isAbsolute, join } from "node:path";
import type { Env } from "../../../system/env.ts";

const IN_HOME = `
  .ssh .gnupg .aws .azure .kube .docker .oci .password-store .pki .terraform.d/credentials.tfrc.json .vault-token
  .netrc .git-credentials .npmrc .yarnrc.yml .pypirc .pgpass .my.cnf .env .gem/credentials .cargo/credentials
  .cargo/credentials.toml .m2/settings.xml .gradle/gradle.properties .cache/huggingface/token .ollama/id_ed25519
  .claude .claude.json .codex .gemini .local/share/opencode .local/share/keyrings .mozilla .bash_history .zsh_history
  snap/firefox snap/chromium Library/Keychains Library/Cookies Library/Safari Library/Containers/com.apple.Safari`;
const IN_APPLICATION_SUPPORT = ["Google/Chrome", "Chromium", "Firefox", "BraveSoftware", "Microsoft Edge", "Arc"];
const IN_CONFIG =
  "gh glab-cli gcloud git/credentials github-copilot op rclone sops google-chrome chromium BraveSoftware microsoft-edge mozilla";
const OF_SYSTEM = "/run/secrets /etc/shadow /etc/ssl/private";
const VARIABLES =
  "GOOGLE_APPLICATION_CREDENTIALS AWS_SHARED_CREDENTIALS_FILE KUBECONFIG GNUPGHOME CLAUDE_CONFIG_DIR CODEX_HOME";

/** Where credentials are usually kept. They need not exist. */
export function credentialPlaces(home: string, env: Env): string[] {
  return [
    ...words(IN_HOME).map((path) => join(home, path)),
    ...IN_APPLICATION_SUPPORT.map((path) => join(home, "Library/Application Support", path)),
    ...configFolders(home, env).flatMap((config) => words(IN_CONFIG).map((path) => join(config, path))),
    ...words(OF_SYSTEM),
    ...pathsNamedBy(VARIABLES, env),
  ];
}

/** Where the user's own settings may be. They grant consent with no question, so the model must never write there. */
export function settingsFolders(home: string, env: Env): string[] {
  const ofMac = process.platform === "darwin" ? [join(home, "Library/Application Support")] : [];
  return [...configFolders(home, env), ...ofMac].map((config) => join(config, "waymark"));
}

/** The absolute paths that these variables hold. */
export function pathsNamedBy(variables: string, env: Env): string[] {
  return words(variables)
    .map((name) => env[name] ?? "")
    .filter(isAbsolute);
}

function configFolders(home: string, env: Env): string[] {
  return [join(home, ".config"), ...pathsNamedBy("XDG_CONFIG_HOME", env)];
}

function words(list: string): string[] {
  return list.trim().split(/\s+/);
}
