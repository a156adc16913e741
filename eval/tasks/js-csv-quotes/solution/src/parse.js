/** Each row ends with "\n", which the last row may lack. */
export function parse(text) {
  if (text === "") return [];
  const rows = [[]];
  const ended = text.endsWith("\n") ? text : `${text}\n`;
  for (const [, quoted, plain, end] of ended.matchAll(/(?:"((?:[^"]|"")*)"|([^,\n]*))([,\n])/g)) {
    rows.at(-1).push(plain ?? quoted.replaceAll('""', '"'));
    if (end === "\n") rows.push([]);
  }
  return rows.slice(0, -1);
}
