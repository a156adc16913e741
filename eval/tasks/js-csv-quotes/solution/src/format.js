const quote = (field) => (/[",\n]/.test(field) ? `"${field.replaceAll('"', '""')}"` : field);

export function format(rows) {
  return rows.map((row) => `${row.map(quote).join(",")}\n`).join("");
}
