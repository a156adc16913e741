/**
 * Imports an ES module that is not bundled. Use this for such a module instead of `import()`, which the command's build
 * turns into `require` (see scripts/build-command.ts).
 */
export function importModule<Module>(specifier: string): Promise<Module> {
  return import(specifier);
}
