import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const USUAL_PLACES = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
];

export function findOnPath(name) {
  return process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
}

/** Chromium without its windows and menus, if it is installed and `CHROME_PATH` names no other browser. */
export function findHeadlessShell() {
  return process.env.CHROME_PATH ? undefined : findOnPath("chromium-headless-shell");
}

/** The browser that `CHROME_PATH` names, else an installed one, else Playwright's own, if it has been downloaded. */
export function findChromium(playwrightPath) {
  return process.env.CHROME_PATH || [...NAMES.map(findOnPath), ...USUAL_PLACES, playwrightPath].find(existsSync);
}
