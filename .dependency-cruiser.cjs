/** Imports point down only: each layer lists the layers that it may import. Tests are exempt. */
const faces = ["agent", "session", "plan"];
const adapters = ["engine", "session", "plan"];
const layers = {
  plan: [],
  session: ["plan"],
  engine: ["session", "plan"],
  models: adapters,
  store: adapters,
  workspace: adapters,
  tools: ["workspace", ...adapters],
  agent: ["tools", "models", "store", "workspace", ...adapters],
  server: faces,
  terminal: faces,
  acp: faces,
  cli: ["server", "terminal", "acp", ...faces],
};

module.exports = {
  forbidden: [
    ...Object.entries(layers).map(([layer, below]) => ({
      name: `${layer}-imports-down`,
      severity: "error",
      from: { path: `^src/${layer}/` },
      to: { path: "^(src|web)/", pathNot: `^src/(${[layer, ...below].join("|")})/` },
    })),
    {
      name: "web-imports-pure-code",
      severity: "error",
      from: { path: "^web/" },
      to: { path: "^src/", pathNot: "^src/(session|plan)/" },
    },
    {
      name: "no-platform-below-the-ports",
      severity: "error",
      from: { path: "^src/(engine|session|plan)/" },
      to: { dependencyTypes: ["core"] },
    },
    { name: "no-cycles", severity: "error", from: {}, to: { circular: true } },
  ],
  options: { exclude: "\\.test\\.tsx?$", doNotFollow: "node_modules", tsPreCompilationDeps: true },
};
