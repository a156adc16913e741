import { readFile } from "node:fs/promises";
import type { Plugin } from "esbuild";

/** Enough for the provider packages, which lower-case the names first and only get, set and list them. */
const PLAIN_HEADERS = "class Headers extends Map { constructor(init = {}) { super(Object.entries(init)); } }\n";

/**
 * Spares the first request two costs that the provider packages would bring. `import { z }` keeps all of zod, with
 * every language's messages, in the bundle; and touching the global `Headers` makes Node load its whole `fetch`.
 */
export const lighterProviders: Plugin = {
  name: "lighter-providers",
  setup(build) {
    build.onLoad({ filter: /@ai-sdk[\\/][\w-]+[\\/]dist[\\/]index\.mjs$/ }, async ({ path }) => {
      const source = (await readFile(path, "utf8")).replace(
        /^import \{ (?:z as )?(z\d*) \} from "zod\/v4";$/gm,
        'import * as $1 from "zod/v4";',
      );
      return { contents: /provider-utils[\\/]dist/.test(path) ? PLAIN_HEADERS + source : source };
    });
  },
};
