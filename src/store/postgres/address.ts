import { WaymarkError } from "../../text/errors.ts";

const FORM = "postgres://USER:PASSWORD@HOST:PORT/DATABASE";
const USUAL_POOL_SIZE = 5;

/** A store's URL, taken apart. */
export interface Address {
  /** For the driver: it holds the password. */
  connectionString: string;
  /** For messages: the host and the database. */
  name: string;
  schema: string;
  poolSize: number;
}

/**
 * Whether a `store` is meant as a database's address, and not as a file's path. It may be a URL of any kind, one that
 * still has its quotes, or `host=… password=…`, which must not become the name of a file.
 */
export function isUrl(store: string): boolean {
  return /[a-z][\w+.-]+:\/\/|^["'\s]*postgres(?:ql)?:|(?:^|["'\s;])(?:password|dbname)\s*=/i.test(store);
}

/** No message quotes the text, since in a malformed URL any part may be the password. */
export function readAddress(text: string): Address {
  if (!/^\s*postgres(?:ql)?:\/\//i.test(text)) wrong(`must be "memory", a file's path, or ${FORM}`);
  const url = URL.canParse(text) ? new URL(text) : undefined;
  const endsInPassword = url && (url.hash !== "" || url.pathname.includes("@") || /^\?[^=]*@/.test(url.search));
  if (!url || endsInPassword) wrong(`is not of the form ${FORM}: percent-encode any / ? # or @ in the password`);

  const { searchParams } = url;
  const schema = searchParams.get("schema") ?? "waymark";
  if (!/^(?!pg_|public$)[a-z_][a-z0-9_]{0,39}$/.test(schema))
    wrong("needs a schema of its own, named by 1 to 40 small letters, digits or _");
  const poolSize = Number(searchParams.get("pool_size") ?? USUAL_POOL_SIZE);
  if (!Number.isInteger(poolSize) || poolSize < 1) wrong("needs a pool_size that is a whole number, 1 or more");
  for (const own of ["schema", "pool_size"]) if (searchParams.has(own)) searchParams.delete(own);
  const name = `${url.host || searchParams.get("host") || "localhost"}${url.pathname}`;
  return { connectionString: url.href, name, schema, poolSize };
}

function wrong(problem: string): never {
  throw new WaymarkError("invalid", `Wrong option: store ${problem}.`);
}
