import type { SeparatedChanges, TestHints } from "../../engine/ports.ts";
import { isTestFile } from "../../plan/checks/test-files.ts";
import { compose, type FileChange } from "../../session/changes.ts";
import type { Disk } from "../snapshots/scan/disk.ts";
import type { ObjectStore } from "../snapshots/store/object-store.ts";
import { isLink, partsOf, versionOf } from "../snapshots/versions.ts";
import { halvesOf, isManifest } from "./manifests.ts";
import { CheckScripts } from "./scripts.ts";
import { textOf } from "./texts.ts";

/** Running a check writes these, so where a project does not ignore them they are still nobody's work. */
const BYTECODE = /(^|\/)__pycache__\//;

export async function separate(
  { dir, store }: Disk,
  changes: FileChange[],
  hints: TestHints,
): Promise<SeparatedChanges> {
  const scripts = new CheckScripts(dir, hints);
  const separated: SeparatedChanges = { code: [], tests: [] };
  for (const change of compose(changes)) {
    const { path, before, after } = change;
    if (BYTECODE.test(path)) continue;
    if (isTestFile(path, hints.globs)) separated.tests.push(change);
    else if (isManifest(path) && after !== null && !isLink(partsOf(after).mode)) {
      const isCheckScript = (name: string): boolean => scripts.npmScripts.has(name) && scripts.isBesideTheWork(path);
      const { code, tests } = await separateManifest(store, { path, before, after }, isCheckScript);
      separated.code.push(...code);
      separated.tests.push(...tests);
    } else {
      const oldText = before === null ? undefined : () => textOf(store, before);
      separated[(await scripts.standsOn(path, oldText)) ? "tests" : "code"].push(change);
    }
  }
  return separated;
}

async function separateManifest(
  store: ObjectStore,
  change: FileChange & { after: string },
  isCheckScript: (name: string) => boolean,
): Promise<SeparatedChanges> {
  const { path, after } = change;
  const [was, now] = [await textOf(store, change.before), await textOf(store, after)];
  const { onlyCode, onlyTests } = halvesOf(path, was, now, isCheckScript);
  if (onlyTests === was) return { code: [change], tests: [] };
  const from = (text: string): FileChange[] => {
    const before = versionOf(partsOf(after).mode, store.put(Buffer.from(text, "latin1")));
    return text === now ? [] : [{ path, before, after }];
  };
  return { code: from(onlyTests), tests: from(onlyCode) };
}
