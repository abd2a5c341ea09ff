// Browser tests drive the built files, so these are built first.
import { execSync } from "node:child_process";
import { build } from "vite";

export default async function buildForTests() {
  execSync("npm run build", { stdio: "pipe", env: { ...process.env, NODE_ENV: "production" } });
  await build({
    configFile: false,
    logLevel: "warn",
    publicDir: false,
    build: {
      outDir: ".cache/kit",
      minify: false,
      lib: { entry: "test/support/kit.js", formats: ["iife"], name: "kit", fileName: () => "kit.js" },
    },
  });
}
