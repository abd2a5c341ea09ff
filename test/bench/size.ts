// The bytes that a user ships. It reads dist/, and fails if either bundle has outgrown its limit.

import { readFileSync } from "node:fs";
import { bundle, gzippedKB } from "./bundle.ts";

const bundles = [
  { name: "createAgent and one Valibot tool", code: await bundle("tabloop"), limit: 60, goal: 45 },
  { name: "dist/tabloop.js", code: readFileSync("dist/tabloop.js"), limit: 90 },
];

for (const { name, code, limit, goal } of bundles) {
  const size = gzippedKB(code);
  const missed = size > goal ? `, over its goal of ${goal} kB` : "";
  console.log(`${name}: ${size.toFixed(1)} kB gzipped, worker included (limit ${limit} kB${missed})`);
  if (size > limit) process.exitCode = 1;
}
console.log(`The worker alone: ${gzippedKB(readFileSync("dist/tabloop.worker.js")).toFixed(1)} kB gzipped`);
