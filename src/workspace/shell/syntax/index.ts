export { barredBy } from "./barred.ts";
export { READ_ONLY_GIT } from "./git.ts";
export { uncovered } from "./prefixes.ts";
export { whyNotReadOnly } from "./read-only.ts";
