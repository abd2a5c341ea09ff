// The bytes that a user ships. It reads dist/, and fails if a bundle has outgrown its limit.

import { readFileSync } from "node:fs";
import { bundle, gzippedKB } from "./bundle.ts";

const bundles = [
  { name: "dist/tabloop.launcher.js", code: readFileSync("dist/tabloop.launcher.js"), limit: 4 },
  { name: "createAgent and one Valibot tool, with the worker", code: await bundle("tabloop"), limit: 66 },
  { name: "dist/tabloop.js, with the worker", code: readFileSync("dist/tabloop.js"), limit: 125 },
];

for (const { name, code, limit } of bundles) {
  const size = gzippedKB(code);
  const excess = size > limit ? `, over it by ${(size - limit).toFixed(2)} kB` : "";
  console.log(`${name}: ${size.toFixed(1)} kB gzipped (limit ${limit} kB${excess})`);
  if (excess) process.exitCode = 1;
}
console.log(`The worker alone: ${gzippedKB(readFileSync("dist/tabloop.worker.js")).toFixed(1)} kB gzipped`);
