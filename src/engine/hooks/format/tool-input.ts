// Waymark's calls as Claude Code would name them to a hook, and back.

type Args = Record<string, unknown>;

/** For each tool: its name there, and the names of those arguments that differ. */
const TOOLS = new Map<string, { name: string; fields: Record<string, string> }>([
  ["run_command", { name: "Bash", fields: { timeout_s: "timeout", background: "run_in_background" } }],
  ["read_file", { name: "Read", fields: { path: "file_path" } }],
  ["write_file", { name: "Write", fields: { path: "file_path" } }],
  [
    "edit_file",
    { name: "Edit", fields: { path: "file_path", old_text: "old_string", new_text: "new_string", all: "replace_all" } },
  ],
  ["list_files", { name: "Glob", fields: { glob: "pattern" } }],
  ["search", { name: "Grep", fields: {} }],
  ["fetch_url", { name: "WebFetch", fields: {} }],
]);

export function hookName({ name, alias }: { name: string; alias?: string }): string {
  return alias ?? TOOLS.get(name)?.name ?? name;
}

export function toolInput(tool: string, args: Args, absolutePath: (path: string) => string): Args {
  const fields = new Map(Object.entries(TOOLS.get(tool)?.fields ?? {}));
  // A field that the tool ignores must not pass for the one that it obeys.
  const given = Object.entries(args).filter(([name]) => ![...fields.values()].includes(name));
  return Object.fromEntries(
    given.map(([name, value]) => {
      const field = fields.get(name);
      if (field === "file_path") return [field, absolutePath(String(value))];
      return [field ?? name, field === "timeout" ? Number(value) * 1000 : value];
    }),
  );
}

/** The arguments that a hook's `updatedInput` stands for. */
export function argumentsOf(tool: string, input: Args): Args {
  const names = new Map(Object.entries(TOOLS.get(tool)?.fields ?? {}).map(([name, field]) => [field, name]));
  return Object.fromEntries(
    Object.entries(input).map(([field, value]) => {
      const name = names.get(field);
      return [name ?? field, name === "timeout_s" ? Number(value) / 1000 : value];
    }),
  );
}

export function toolResponse(input: Args, output: string): Args {
  const ofCommand = "command" in input && { stdout: output, stderr: "", interrupted: false };
  return { success: true, output, filePath: input.file_path, ...ofCommand };
}

/** Many published hooks read the call from a variable that Claude Code does not set either. Says what to do. */
export function readsUnsetVariable(command: string): string | undefined {
  const name = /\$\{?(CLAUDE_(?:FILE|TOOL)_[A-Z_]+|TOOL_INPUT\w*)/.exec(command)?.[1];
  if (!name || command.includes(`${name}=`)) return undefined;
  return `have it read standard input, as with \`jq -r .tool_input.file_path\`, in place of $${name}, which is never set`;
}
