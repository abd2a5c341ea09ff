/** How long the browser has to start a download. */
const DOWNLOAD_MS = 60_000;

/** Has the browser save a file under its name. */
export function download(file: File): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}
