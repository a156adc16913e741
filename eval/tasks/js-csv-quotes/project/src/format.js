export function format(rows) {
  return rows.map((row) => `${row.join(",")}\n`).join("");
}
