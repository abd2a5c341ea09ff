// The bytes that a user ships. It reads dist/, and fails if either bundle has outgrown its limit.

import { existsSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { build } from "vite";

async function bundle(entry) {
  const [{ output }] = await build({
    configFile: false,
    logLevel: "warn",
    publicDir: false,
    build: { write: false, target: "es2023", lib: { entry, formats: ["iife"], name: "app" } },
  });
  return output[0].code;
}

const bundles = [
  {
    name: "createAgent and one Valibot tool",
    code: await bundle("test/bench/one-tool.js"),
    limit: 61_000,
    goal: 45_000,
  },
  ...(existsSync("dist/tabloop.js")
    ? [{ name: "dist/tabloop.js", code: readFileSync("dist/tabloop.js"), limit: 90_000 }]
    : []),
];

const kB = (bytes) => `${(bytes / 1000).toFixed(1)} kB`;
const gzipped = (code) => gzipSync(code, { level: 9 }).length;

for (const { name, code, limit, goal = limit } of bundles) {
  const size = gzipped(code);
  const missed = size > goal ? `, over its goal of ${kB(goal)}` : "";
  console.log(`${name}: ${kB(size)} gzipped, worker included (limit ${kB(limit)}${missed})`);
  if (size > limit) process.exitCode = 1;
}
console.log(`The worker alone: ${kB(gzipped(readFileSync("dist/tabloop.worker.js")))} gzipped`);
