import { extname } from "node:path";

const NOTE = "Waymark hides this file from sandboxed commands, as it may hold secrets.";

/** What a command reads in place of a hidden file: a note that the file's usual reader, such as Maven, can parse. */
export const PLACEHOLDERS = {
  text: `# ${NOTE}`,
  json: `{ "//": "${NOTE}" }`,
  xml: `<settings><!-- ${NOTE} --></settings>`,
};

export function formatOf(path: string): keyof typeof PLACEHOLDERS {
  const extension = extname(path).slice(1);
  return extension === "json" || extension === "xml" ? extension : "text";
}
