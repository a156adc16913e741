/** Each row ends with "\n", which the last row may lack. */
export function parse(text) {
  if (text === "") return [];
  return text.replace(/\n$/, "").split("\n").map((line) => line.split(","));
}
