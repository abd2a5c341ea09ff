// Makes sure that the tests have a browser.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";
import { chromium } from "playwright-core";
import { findChromium, findHeadlessShell } from "./support/chromium.js";

const rootOnDebian = process.getuid?.() === 0 && existsSync("/etc/debian_version");
const run = (command) =>
  execSync(command, { stdio: "inherit", env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });
const aptInstall = (name) => run(`apt-get update && apt-get install -y ${name}`);

if (!findChromium(chromium.executablePath())) {
  if (rootOnDebian) aptInstall("chromium");
  else run("npx playwright-core install --no-shell chromium");
}

if (rootOnDebian && !process.env.CHROME_PATH && !findHeadlessShell()) {
  try {
    aptInstall("chromium-headless-shell");
  } catch {
    console.warn("chromium-headless-shell could not be installed. The tests use Chromium itself, which is slower.");
  }
}
