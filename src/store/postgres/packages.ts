import { createRequire } from "node:module";
import type * as Graphile from "graphile-worker";
import type Pg from "pg";
import { WaymarkError } from "../../text/errors.ts";

export interface Packages {
  pg: typeof Pg;
  /** Loaded only for workers. */
  graphile?: typeof Graphile;
}

/** They are optional peers, so they are loaded in a way that no bundler follows. */
export function loadPackages(forWorkers: boolean): Packages {
  const require = createRequire(import.meta.url);
  const missing = ["pg@8", ...(forWorkers ? ["graphile-worker@0.17"] : [])].filter((wanted) => {
    try {
      return !require.resolve(wanted.replace(/@.*/, ""));
    } catch {
      return true;
    }
  });
  if (missing.length > 0) {
    const needs = forWorkers ? "Workers need" : "A Postgres store needs";
    throw new WaymarkError("invalid", `${needs} more than is installed: run npm install ${missing.join(" ")}.`);
  }
  return { pg: require("pg"), graphile: forWorkers ? require("graphile-worker") : undefined };
}
