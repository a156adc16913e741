import { SECRET_NAME } from "../../workspace/shell/environment.ts";
import type { WrittenServer } from "../settings/schema.ts";

// A project's file is committed, and the model can read it. Secrets have no fixed form, so this errs towards seeing one.

const VARIABLE = /\$\{[^}]*\}|\$[A-Z_]\w*/g;
const DEFAULT = /\$\{(?:env:)?\w+:-([^}]+)\}/g;
/** A short word or number, a path or a bare address. */
const PLAIN_VALUE = /^([a-z-]{0,12}|[\d.]{1,7}|[.~]?\/[\w./-]*|https?:\/\/[\w.:-]+[a-z/]*)$/;
const SCHEME = /^(Bearer|Basic|Token) +/i;
const SIGNS = [
  /:\/\/[^\s/@]*:(?!\$@)[^\s/@]+@/,
  /:\/\/[^\s?]*\?\S*=[^\s&]{12,}/,
  /(key|token|secret|passw(or)?d|auth\w*|credentials?)["']?[=:] ?["']?(Bearer |Basic )?(?!Bearer|Basic)[^\s"'$&]{4,}/i,
  /--[\w-]*(key|token|secret|passw(or)?d)\s+["']?[^\s"'$-]/i,
  /\bBearer +[^\s"'$]/i,
  /(?<![a-z\d])(?=[a-z\d]{0,99}\d)(?=[a-z\d]{0,99}[a-z])[a-z\d]{20}/i,
  /\b[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\b/i,
  /\b(sk|pk|rk|xox.|gh[pousr]|glpat)[-_][\w-]{8}/,
];

/** Whether a command line or an address seems to have a secret written into it. */
export function holdsSecret(text: string): boolean {
  const literal = text.replace(DEFAULT, "$1").replace(VARIABLE, "$");
  return SIGNS.some((sign) => sign.test(literal));
}

/** The server with a variable in place of each value that may be a secret, and the names of those variables. */
export function withoutSecrets(name: string, server: WrittenServer): { server: WrittenServer; variables: string[] } {
  const variables: string[] = [];
  const upper = (text: string): string => text.replace(/\W+/g, "_").toUpperCase();
  const hide = (field: string, value: string, variable: string): string => {
    const scheme = SCHEME.exec(value)?.[0] ?? "";
    const literal = value.slice(scheme.length).replace(DEFAULT, "$1").replace(VARIABLE, "");
    const isSecretField = SECRET_NAME.test(upper(field)) || /^authorization$/i.test(field);
    if (literal === "" || (!isSecretField && PLAIN_VALUE.test(literal) && !holdsSecret(literal))) return value;
    variables.push(variable);
    return `${scheme}\${${variable}}`;
  };
  const hideAll = (values: Record<string, string>, variableFor: (field: string) => string): Record<string, string> =>
    Object.fromEntries(Object.entries(values).map(([field, value]) => [field, hide(field, value, variableFor(field))]));
  const ofServer = (field: string): string => upper(`${name}_${field}`);
  const { env, headers, oauth } = server;
  const clientSecret = oauth?.clientSecret && hide("secret", oauth.clientSecret, ofServer("client_secret"));
  const safe = {
    ...server,
    ...(env && { env: hideAll(env, upper) }),
    ...(headers && { headers: hideAll(headers, ofServer) }),
    ...(clientSecret && { oauth: { ...oauth, clientSecret } }),
  };
  return { server: safe, variables };
}
