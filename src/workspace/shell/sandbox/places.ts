import { join } from "node:path";
import type { Env } from "../../../system/env.ts";
import { credentialPlaces, pathsNamedBy, settingsFolders } from "../../files/access/credentials.ts";
import type { ShellConfig } from "./sandbox.ts";

const CACHE_VARIABLES = "XDG_CACHE_HOME CARGO_HOME GOPATH GOCACHE GOMODCACHE GRADLE_USER_HOME npm_config_cache";

/** Waymark's state and settings, and where credentials are usually kept. They need not exist. */
export function privatePlaces({ home, state, env }: ShellConfig): string[] {
  return [state, ...settingsFolders(home, env), ...credentialPlaces(home, env)];
}

/** The caches that the user has moved. */
export function cacheFolders(env: Env): string[] {
  return pathsNamedBy(CACHE_VARIABLES, env);
}

export function cachesInHome(home: string): string[] {
  return [".cache", ".npm", ".cargo", ".m2", ".gradle", "go"].map((path) => join(home, path));
}

/** Sends tools to the temp folder for their caches, where the home folder cannot be written. */
export function privateCaches(tmp: string): Env {
  const cache = join(tmp, ".cache");
  return { XDG_CACHE_HOME: cache, npm_config_cache: join(cache, "npm"), GOCACHE: join(cache, "go-build") };
}
