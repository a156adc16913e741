import { resolve } from "node:path";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

/** The browser's tests take longest and cannot be spread over workers, so they start first. */
class BrowserFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number => Number(!moduleId.endsWith("test/web/panel.test.ts"));
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}

/** These need overlays and copies of the project, `/proc`, or util-linux's `script`, `setsid` or `unshare`. */
const LINUX_ONLY = [
  "src/workspace/shell/{shell,report}.test.ts",
  "src/workspace/shell/sandbox/linux/**",
  "test/{proof,search,terminal}/**",
  "test/{acp,cli}/proof.test.ts",
  "test/cli/attended.test.ts",
  "test/safety/{consent,plan-mode}.test.ts",
  "test/{faces,parallel-steps}.test.ts",
];
const exclude = ["**/node_modules/**", ...(process.platform === "linux" ? [] : LINUX_ONLY)];

const common = { testTimeout: 180_000, hookTimeout: 180_000 };
const alias = {
  "waymark/testing": resolve(import.meta.dirname, "src/testing.ts"),
  waymark: resolve(import.meta.dirname, "src/index.ts"),
};
const built = { ...common, globalSetup: "test/support/build.ts" };

export default defineConfig({
  resolve: { alias },
  test: {
    maxWorkers: 3,
    // Loading the engine anew for each file would take a tenth of the time. No test may leave a mock or a global behind.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
    sequence: { sequencer: BrowserFirst },
    projects: [
      {
        extends: true,
        test: { ...common, name: "unit", include: ["{src,web,eval,examples/crm}/**/*.test.ts"], exclude },
      },
      {
        extends: true,
        test: { ...built, name: "e2e", include: ["test/**/*.test.ts"], exclude: [...exclude, "test/{real,slow}/**"] },
      },
      { extends: true, test: { ...built, name: "real", include: ["test/real/**/*.test.ts"] } },
      { extends: true, test: { ...built, name: "slow", include: ["test/slow/**/*.test.ts"] } },
    ],
  },
});
