// The bytes that a user ships. It reads dist/, and fails if a bundle has outgrown its limit.

import { readFileSync } from "node:fs";
import { bundle, gzippedKB } from "./bundle.ts";

/** In kB. Two bundles miss their goals, and their limits keep them from growing further unnoticed. */
const bundles = [
  { name: "dist/tabloop.launcher.js", code: readFileSync("dist/tabloop.launcher.js"), goal: 4, limit: 4 },
  { name: "createAgent and one Valibot tool, with the worker", code: await bundle("tabloop"), goal: 66, limit: 89 },
  { name: "dist/tabloop.js, with the worker", code: readFileSync("dist/tabloop.js"), goal: 125, limit: 179 },
];

for (const { name, code, goal, limit } of bundles) {
  const size = gzippedKB(code);
  const missed = size > goal ? `; ${(size - goal).toFixed(1)} kB over its goal of ${goal}` : "";
  console.log(`${name}: ${size.toFixed(1)} kB gzipped (limit ${limit} kB${missed})`);
  if (size > limit) process.exitCode = 1;
}
