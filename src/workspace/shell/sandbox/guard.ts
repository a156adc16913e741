import { mkdirSync } from "node:fs";
import { relative, resolve } from "node:path";
import { settingsFolders } from "../../files/access/credentials.ts";
import { askGit } from "../../git.ts";
import { existing, isWithin, statOf } from "../paths.ts";
import { privatePlaces } from "./places.ts";
import { repositoryPaths } from "./repositories.ts";
import type { Policy, ShellConfig } from "./sandbox.ts";
import { ShownSkills } from "./skills.ts";
import { Survey } from "./survey.ts";

/** Each hidden secret file costs a mount in every command. The shallowest come first. */
const MAX_SECRETS = 100;

/** Works out, before each command, what the sandbox must protect. */
export class Guard {
  readonly #survey: Survey;
  readonly #skills: ShownSkills;
  /** Whether each secret file met so far is to be hidden. */
  readonly #verdicts = new Map<string, boolean>();
  /** The periods in which sandboxed commands could write to the project. */
  readonly #commandPeriods: { from: number; to: number }[] = [];

  constructor(private readonly config: ShellConfig) {
    this.#survey = new Survey(config.root, config.state);
    this.#skills = new ShownSkills(config);
  }

  /** `granted` names secret files that the user lets the model read. `secrets` are the project paths that are hidden. */
  async policy(keep: boolean, granted: string[]): Promise<Policy & { secrets: string[] }> {
    const { root } = this.config;
    if (keep) this.#makeSettingsFolders();
    const found = await this.#survey.sensitivePaths();
    await this.#judge(found.secrets.filter((path) => !this.#verdicts.has(path)));
    const allowed = existing(granted.map((path) => resolve(root, path)));
    const secrets = existing(found.secrets.filter((path) => this.#verdicts.get(path)))
      .filter((path) => !allowed.includes(path) && statOf(path)?.isFile())
      .slice(0, MAX_SECRETS);
    // Some users link a history file to /dev/null, which must not be hidden.
    const places = existing(privatePlaces(this.config)).filter(
      (path) => ![root, "/dev/null", ...allowed].includes(path),
    );
    const inHiddenFolder = (path: string): boolean =>
      places.some((place) => place !== path && isWithin(place, path) && !isWithin(place, root));
    const skills = await this.#skills.paths(places);
    return {
      keep,
      readOnly: [
        ...repositoryPaths(found.gits, this.config).filter((path) => !inHiddenFolder(path)),
        ...skills.readOnly,
      ],
      hidden: [...[...places, ...secrets].filter((path) => !inHiddenFolder(path)), ...skills.secrets],
      secrets: secrets.map((path) => relative(root, path)),
    };
  }

  /**
   * Records that a command ran from `from` until now, so that a key which it generated is not hidden from the next one.
   */
  commandRan(from: number): void {
    this.#commandPeriods.push({ from, to: Date.now() + 1 });
  }

  /** A tracked file stays visible: git would show it anyway, hiding it would look like a change, and tests use it. */
  async #judge(paths: string[]): Promise<void> {
    if (paths.length === 0) return;
    const listed = await askGit(this.config, "ls-files", "-z", "--recurse-submodules").catch(() => "");
    const tracked = new Set(listed.split("\0"));
    for (const path of paths) {
      const born = statOf(path)?.birthtimeMs ?? 0;
      const generated = this.#commandPeriods.some(({ from, to }) => from <= born && born <= to);
      this.#verdicts.set(path, !generated && !tracked.has(relative(this.config.root, path)));
    }
  }

  /**
   * Creates the settings folders that lie inside the project. Only an existing folder can be hidden, and a command
   * could otherwise create one and write settings in it.
   */
  #makeSettingsFolders(): void {
    const { root, home, env } = this.config;
    for (const folder of settingsFolders(home, env).filter((path) => isWithin(root, path))) {
      // A failure is harmless: if Waymark cannot create the folder, neither can a command.
      try {
        mkdirSync(folder, { recursive: true });
      } catch {}
    }
  }
}
