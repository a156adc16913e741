/** Opens the browser's file dialog. Cancelling gives no files. */
export function chooseFiles(accept: string, multiple = false): Promise<File[]> {
  const input = Object.assign(document.createElement("input"), { type: "file", accept, multiple });
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => resolve([...(input.files ?? [])]);
    input.click();
  });
}

export function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
