const SECRET_NAMES = [
  /^\.env([._~-].*|rc)?$/,
  /\.env$/,
  /\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfstate)$/,
  /^id_(rsa|dsa|ecdsa|ed25519)/,
  /^(\.netrc|_netrc|\.pgpass|\.pypirc|\.htpasswd|\.git-credentials|\.dev\.vars)$/,
  /^\.?(secrets?|credentials)\.(json|ya?ml|toml|ini)$/,
  /^(service[-_]account|client_secret).*\.json$/,
];
const SECRET_PLACES = /(^|\/)(\.(ssh|gnupg|aws)\/.|\.kube\/config$|\.docker\/config\.json$)/;
const MEANT_TO_BE_SHARED = /(^|[._-])(example|sample|template|dist|defaults)(\.env)?$|\.pub$|\.d\.ts$/;

/** Whether a file's name says that it holds keys or passwords. It follows no links. */
export function isSecret(path: string): boolean {
  const lower = path.toLowerCase();
  const name = lower.slice(lower.lastIndexOf("/") + 1);
  if (MEANT_TO_BE_SHARED.test(name)) return false;
  return SECRET_PLACES.test(lower) || SECRET_NAMES.some((pattern) => pattern.test(name));
}
