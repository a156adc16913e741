import { existing, isWithin, statOf } from "../paths.ts";
import type { ShellConfig } from "./sandbox.ts";
import { Survey } from "./survey.ts";

/** What the sandbox shows of the user's skills, and the secret files in them that it must still hide. */
export class ShownSkills {
  #surveys: Map<string, Survey> | undefined;

  constructor(private readonly config: ShellConfig) {}

  /** `hidden` are the private places. A skill that is linked to a folder which holds one would uncover it. */
  async paths(hidden: string[]): Promise<{ readOnly: string[]; secrets: string[] }> {
    this.#surveys ??= new Map(this.#folders(hidden).map((folder) => [folder, new Survey(folder, this.config.state)]));
    const found = await Promise.all([...this.#surveys.values()].map((survey) => survey.sensitivePaths()));
    const readOnly = [...this.#surveys.keys()].filter((folder) => existing([folder])[0] === folder);
    const secrets = existing(found.flatMap((paths) => paths.secrets)).filter(
      (path) => statOf(path)?.isFile() && readOnly.some((folder) => isWithin(folder, path)),
    );
    return { readOnly, secrets };
  }

  /** The outermost only, since each costs a mount. Those that are an ordinary part of the project stay writable. */
  #folders(hidden: string[]): string[] {
    const { root, skillFolders } = this.config;
    const isHidden = (folder: string): boolean =>
      hidden.some((place) => isWithin(root, place) && isWithin(place, folder));
    const folders = (skillFolders?.() ?? []).filter(
      (folder) =>
        ![root, ...hidden].some((place) => isWithin(folder, place)) && (!isWithin(root, folder) || isHidden(folder)),
    );
    return folders.filter((folder) => !folders.some((outer) => outer !== folder && isWithin(outer, folder)));
  }
}
