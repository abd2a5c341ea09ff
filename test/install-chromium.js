// Makes sure that the tests have a browser.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";
import { chromium } from "playwright-core";
import { findChromium } from "./support/chromium.js";

if (!findChromium(chromium.executablePath())) {
  const rootOnDebian = process.getuid?.() === 0 && existsSync("/etc/debian_version");
  const command = rootOnDebian
    ? "apt-get update && apt-get install -y chromium"
    : "npx playwright-core install --no-shell chromium";
  execSync(command, { stdio: "inherit", env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });
}
