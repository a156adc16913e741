/** Imports a module that is not in the bundle. The command's build replaces this file: its chunks cannot `import()`. */
export function importModule<Module>(url: string): Promise<Module> {
  return import(url);
}
