import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { Env } from "../../../system/env.ts";
import { FileError } from "../errors.ts";
import { absolutePath, entryAt, followLinks, realPath, trueCase, within } from "../paths.ts";
import { credentialPlaces, settingsFolders } from "./credentials.ts";
import { belongsToGit } from "./git-folders.ts";
import { isSecret } from "./secrets.ts";

export interface LayoutOptions {
  /** The project's path, as the model sees it. */
  root: string;
  /** Where its files really are, if that differs: a parallel step's copy. */
  dir?: string;
  /** In a copy: the project's ignored paths, which the copy lacks. */
  ignored?: string[];
  /** Waymark's state folder. */
  state?: string;
  env: Env;
}

/** A path that is known to lie inside the project. */
export interface Location {
  /** Relative to the root, as it was named. */
  given: string;
  /** Relative to the root, with every link followed. It is "" for the root. */
  path: string;
  /** Where to read it. */
  source: string;
  /** Where to write it. It differs from `source` for an ignored file that has not yet been written in the copy. */
  target: string;
  /** Whether `given` or `path` names a secret file. */
  secret: boolean;
}

/** Maps the paths that a model names to the disk, and keeps them inside the project. */
export class Layout {
  readonly root: string;
  readonly dir: string;
  readonly env: Env;
  /** The state folder's path in the project, where it lies there. */
  readonly statePath: string | undefined;
  private readonly state: string | undefined;
  private readonly realRoot: string;
  private readonly ignored: string[];
  /** The user's settings and credentials that lie inside the project, as they do when it is the home folder. */
  private readonly settings: string[];
  private readonly credentials: string[];

  constructor({ root, dir = root, ignored = [], state, env }: LayoutOptions) {
    this.root = resolve(root);
    this.realRoot = followLinks("/", this.root);
    this.dir = followLinks("/", resolve(dir));
    this.env = env;
    this.state = state === undefined ? undefined : followLinks("/", resolve(state));
    this.statePath = this.state && within(this.realRoot, this.state);
    this.ignored = ignored.map((path) => resolve(this.realRoot, path));
    const home = realPath(env.HOME || homedir());
    const inProject = (paths: string[]): string[] => paths.flatMap((path) => within(this.realRoot, path) || []);
    this.settings = inProject(settingsFolders(home, env).map(realPath));
    this.credentials = inProject(credentialPlaces(home, env));
  }

  get isCopy(): boolean {
    return this.dir !== this.realRoot;
  }

  /** Takes a relative or absolute path, and throws a `FileError` where it leads out of the project. */
  locate(name: string): Location {
    const absolute = absolutePath(name, this.root, this.env);
    const given = within(this.root, absolute) ?? within(this.realRoot, absolute);
    const real = followLinks(this.realRoot, given ?? absolute, (path) => this.onDisk(path));
    const inside = within(this.realRoot, real);
    if (inside === undefined) {
      const how = given === undefined ? "is outside" : "leads, through a link, outside";
      throw new FileError(`${name} ${how} the project (${this.root}). File tools work only inside it.`);
    }
    const path = trueCase(this.dir, inside);
    if (this.statePath !== undefined && liesIn([this.statePath], path)) {
      throw new FileError(`${name} is in Waymark's state folder, which file tools never touch.`);
    }
    if (liesIn(this.settings, path))
      throw new FileError(`${name} is in the user's own settings for Waymark, which file tools never touch.`);
    const secret = this.isSecret(path) || this.isSecret(given ?? path);
    return { given: given ?? path, path, source: this.onDisk(real), target: join(this.dir, path), secret };
  }

  /** Whether a project path holds keys or passwords, by its name or its place. It follows no links. */
  isSecret(path: string): boolean {
    return isSecret(path) || liesIn([...this.credentials, ...this.settings, ...[this.statePath ?? []].flat()], path);
  }

  /** Whether a real path is among Waymark's own files, which hold keys. A project inside the state folder is not. */
  isInState(file: string): boolean {
    if (this.state === undefined || within(this.state, file) === undefined) return false;
    return this.statePath !== undefined || within(this.realRoot, file) === undefined;
  }

  belongsToGit({ given, path }: Location): boolean {
    return belongsToGit(this.realRoot, given) || belongsToGit(this.realRoot, path);
  }

  private onDisk(absolute: string): string {
    const path = within(this.realRoot, absolute);
    if (path === undefined || !this.isCopy) return absolute;
    const copy = join(this.dir, path);
    if (!this.ignored.some((ignored) => within(ignored, absolute) !== undefined)) return copy;
    // The copy's ignored folders hold only what the parallel step wrote there.
    const own = entryAt(copy);
    return entryAt(absolute) && (!own || own.isDirectory()) ? absolute : copy;
  }
}

function liesIn(places: string[], path: string): boolean {
  return places.some((place) => within(join("/", place), join("/", path)) !== undefined);
}
