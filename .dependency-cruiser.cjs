/** Imports point down only: each layer lists the layers that it may import. Tests are exempt. */
const pure = ["session", "plan", "text"];
const adapters = ["system", "engine", ...pure];
const faces = ["agent", "present", ...pure];
const layers = {
  text: [],
  plan: ["text"],
  session: ["plan", "text"],
  present: pure,
  engine: pure,
  system: ["text"],
  models: adapters,
  store: adapters,
  workspace: adapters,
  tools: ["workspace", ...adapters],
  agent: ["tools", "models", "store", "workspace", "present", ...adapters],
  tour: ["agent", "models", ...pure],
  server: ["tour", ...faces],
  terminal: faces,
  acp: faces,
  cli: ["server", "terminal", "acp", "tour", ...faces],
};
const decode = "^src/text/decode\\.ts$";
const anyOf = (names) => `^src/(${names.join("|")})/`;

module.exports = {
  forbidden: [
    ...Object.entries(layers).map(([layer, below]) => ({
      name: `${layer}-imports-down`,
      severity: "error",
      from: { path: `^src/${layer}/`, pathNot: "^src/text/errors\\.ts$" },
      to: { path: "^(src|web|vscode)/", pathNot: anyOf([layer, ...below]) },
    })),
    {
      name: "errors-import-only-types-from-above",
      comment: "A `stale` error carries the plan's changes, so it needs their type.",
      severity: "error",
      from: { path: "^src/text/errors\\.ts$" },
      to: { dependencyTypesNot: ["type-only"], pathNot: "^src/text/" },
    },
    {
      name: "every-folder-is-a-layer",
      severity: "error",
      from: { path: "^src/[^/]+/", pathNot: anyOf(Object.keys(layers)) },
      to: {},
    },
    {
      name: "web-imports-pure-code",
      severity: "error",
      from: { path: "^web/" },
      to: { path: "^(src|vscode)/", pathNot: anyOf(["present", ...pure]) },
    },
    {
      name: "vscode-imports-pure-code-and-messages",
      comment: "The extension reaches the engine only through the server, and the panel only as a built page.",
      severity: "error",
      from: { path: "^vscode/" },
      to: { path: "^(src|web)/", pathNot: [anyOf(pure), "^(src/server/editor-messages|web/host/messages)\\.ts$"] },
    },
    {
      name: "no-platform-below-the-ports",
      severity: "error",
      from: { path: anyOf(["engine", "present", ...pure]), pathNot: decode },
      to: { dependencyTypes: ["core"] },
    },
    {
      name: "web-decodes-no-bytes",
      comment: "decode.ts needs Node's `require`, to load its libraries on first use from synchronous code.",
      severity: "error",
      from: { path: "^web/" },
      to: { path: decode, reachable: true },
    },
    { name: "no-cycles", severity: "error", from: {}, to: { circular: true } },
  ],
  options: { exclude: "\\.test\\.tsx?$", doNotFollow: "node_modules", tsPreCompilationDeps: true },
};
