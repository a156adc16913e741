import { existsSync } from "node:fs";
import { applyEdits, findNodeAtLocation, type JSONPath, modify, parseTree } from "jsonc-parser";
import { spelledName } from "../../text/spelling.ts";
import { writeAtomic } from "../../workspace/files/content/atomic.ts";
import { readSettingsFile, readText, withoutPasteMarks } from "../settings/file.ts";
import { listHooks } from "../settings/hooks.ts";
import type { Written, WrittenServer } from "../settings/schema.ts";
import type { HookGroup } from "./entries.ts";

/** A settings file that is being added to. All that it holds stays as it is, comments included. */
export class Target {
  #changed = false;

  /** Throws where the file is there and wrong. */
  static async open(file: string): Promise<Target> {
    if (!existsSync(file)) return new Target(file, {}, "{}\n");
    return new Target(file, (await readSettingsFile(file)).written, await readText(file));
  }

  private constructor(
    readonly file: string,
    private readonly written: Written,
    private text: string,
  ) {}

  /** Whether it was added. A server of the same name is never replaced. */
  addServer(name: string, server: WrittenServer): boolean {
    if (Object.hasOwn(this.written.mcpServers ?? {}, name)) return false;
    this.written.mcpServers = { ...this.written.mcpServers, [name]: server };
    this.#set([this.#section("mcpServers"), name], server);
    return true;
  }

  /** Whether it was added. One that is there counts even if the user has since changed where or how long it runs. */
  addHook(event: string, group: HookGroup): boolean {
    const { hooks = {} } = this.written;
    const keysOf = (written: Written["hooks"]): string[] =>
      listHooks(written, false).map((hook) => JSON.stringify([hook.event, hook.matcher || "", hook.if, hook.command]));
    if (keysOf(hooks).includes(keysOf({ [event]: [group] })[0] ?? "")) return false;
    this.written.hooks = { ...hooks, [event]: [...(hooks[event] ?? []), group] };
    this.#set([this.#section("hooks"), event, -1], group);
    return true;
  }

  save(mode?: number): void {
    if (this.#changed) writeAtomic(this.file, this.text, { mode });
  }

  /** The key as this file spells it. */
  #section(key: string): string {
    const tree = parseTree(withoutPasteMarks(this.text));
    const names = (tree?.children ?? []).map(({ children }) => String(children?.[0]?.value));
    const name = names.find((written) => spelledName(written, [key])) ?? key;
    if (tree && findNodeAtLocation(tree, [name])?.type === "null") this.#set([name], {});
    return name;
  }

  #set(path: JSONPath, value: unknown): void {
    const indent = /^[ \t]+(?=")/m.exec(this.text)?.[0] ?? "  ";
    const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length };
    // A key that was added last would come between the one before it and the comment at the end of that one's line.
    const getInsertionIndex = (names: string[]): number => (/\/[/*]/.test(this.text) ? 0 : names.length);
    const edits = modify(withoutPasteMarks(this.text), path, value, { formattingOptions, getInsertionIndex });
    this.text = applyEdits(this.text, edits);
    this.#changed = true;
  }
}
