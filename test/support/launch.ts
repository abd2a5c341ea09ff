import { chromium } from "playwright-core";
import { findChromium } from "./chromium.js";

/** Options for Playwright under which Chromium can reach loopback and nothing else. `*.test` names lead there too. */
export function launchOptions(args = []) {
  return {
    executablePath: findChromium(chromium.executablePath()),
    args: [
      "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
      "--no-proxy-server",
      "--disable-gpu",
      ...args,
    ],
  };
}
