import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";

export const PAGES = [
  "README.md",
  ...readdirSync("docs")
    .filter((file) => file.endsWith(".md"))
    .map((file) => `docs/${file}`),
];

/** A page's TypeScript blocks, each with a file name that says where it is from. */
export function examplesIn(page) {
  const blocks = [...readFileSync(page, "utf8").matchAll(/^```(tsx?)\n(.*?)^```$/gms)];
  return blocks.map(([, extension, code], i) => ({ name: `${basename(page, ".md")}-${i + 1}.${extension}`, code }));
}
