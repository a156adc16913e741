import { spinnerAt } from "../../present/spinner.ts";
import { WaymarkError } from "../../text/errors.ts";
import { headline } from "../../text/text.ts";
import { hang, indent, oneLine, wrap } from "../draw/lines.ts";
import { drawRows, textRows } from "../draw/output.ts";
import { accent, bad, bare, dim } from "../draw/style.ts";
import type { Ui } from "../ui.ts";

/** The command in `!command`. `![`, which starts an image in Markdown, is no command. */
export function shellCommandIn(text: string): string | undefined {
  return /^!(?!\[\S)/.test(text) ? text.slice(1).trim() : undefined;
}

/** Runs the user's own commands, one at a time. The model gets each one's output with the next message. */
export class ShellCommands {
  private current?: { command: string; output(): string; stop: AbortController; ended?: Promise<unknown> };

  get running(): boolean {
    return this.current !== undefined;
  }

  /** One line about the command under way, if there is one. */
  status(): string | undefined {
    const { command, output } = this.current ?? {};
    if (!command) return undefined;
    const last = output?.().split("\n").at(-1)?.slice(0, 200) || command;
    return `${accent(spinnerAt(Date.now()))} Running ${dim(`(esc to stop) ${oneLine(last)}`)}`;
  }

  async stop(): Promise<void> {
    this.current?.stop.abort();
    await this.current?.ended?.catch(() => {});
  }

  async run(ui: Ui, command: string): Promise<void> {
    if (!command) throw new WaymarkError("invalid", "Write a shell command after the !, such as !git status.");
    const { thread } = ui;
    const session = await thread.session();
    const stop = new AbortController();
    let soFar = (): string => "";
    const ended = session.shell(command, { signal: stop.signal, onOutput: (read) => (soFar = read) });
    this.current = { command, output: () => soFar(), stop, ended };
    const { code, output } = await ended.finally(() => (this.current = undefined));
    const ending = stop.signal.aborted ? "stopped" : `exit code ${code}`;
    const text = `The user ran this command themselves.\n$ ${command}\n${output || "(no output)"}\n[${ending}]`;
    thread.attach({ kind: "text", name: `output of \`${headline(command, 60)}\``, text });
    ui.show((width) => [
      ...hang(`${accent("!")} `, width, (room) => wrap(command, room)),
      ...indent(drawRows(textRows(output, bare), width - 2)),
      ...indent(code === 0 && !stop.signal.aborted ? [] : [bad(ending)]),
      ...indent(wrap("The model gets this with your next message.", width - 2, dim)),
    ]);
  }
}
