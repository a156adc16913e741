const GLOB_KEY = /^\s*(?:only|never) ?:/i;
const ITEM = /^\s*- /;

/** Front matter as people type and paste it, respelled as the YAML that they mean. Every line keeps its number. */
export function asYaml(texts: string[]): string {
  let amongGlobs = false;
  const lines = texts.map(withPlainMarks).map((text) => {
    const label = GLOB_KEY.exec(text) ?? (amongGlobs ? ITEM.exec(text) : null);
    if (!/^\s*(?:#|$)/.test(text)) amongGlobs = label !== null;
    return label ? label[0] + withGlobsQuoted(text.slice(label[0].length)) : text;
  });
  return lines.join("\n");
}

/** YAML takes neither tabs nor no-break spaces for indentation, nor curly quotes for quotes, though editors put them in. */
function withPlainMarks(text: string): string {
  const spaced = text.replace(/^[\t\u00a0 ]+/, (indent) => indent.replaceAll("\t", "  ").replaceAll("\u00a0", " "));
  const plain = spaced.replace(/(?<=^[^"]{1,40}[:-]|",)\u00a0/g, " ");
  return plain.includes('"') ? plain : plain.replace(/(?<=[[,:-]\s?)[“”„]([^“”]*)[“”](?=\s?(?:[,\]]|$))/g, '"$1"');
}

/** YAML reads a bare `*.lock` as an alias and `!src` as a tag. A list of such globs becomes one text with commas. */
function withGlobsQuoted(value: string): string {
  const [written = ""] = value.split(" #", 1);
  const list = /^\[(.*)\]$/.exec(written.trim())?.[1];
  const globs = list ?? written.trim();
  const misread = list === undefined ? /^[*!]/ : /(?:^|,)\s*[*!]/;
  return misread.test(globs) && !/["']/.test(globs) ? ` '${globs}'${value.slice(written.length)}` : value;
}
