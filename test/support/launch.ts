import { chromium } from "playwright-core";
import { findChromium, findHeadlessShell } from "./chromium.js";

/** Chromium takes only the last such list, so this one repeats the entries of Playwright's that matter here. */
const DISABLED_FEATURES = [
  // Each new window would start a renderer for its address bar, which takes more CPU time than most tests do.
  ...["WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup"],
  ...["HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "PaintHolding", "AvoidUnnecessaryBeforeUnloadCheckSync"],
  ...["AvoidCorsURLLoaderRestartOnRedirect", "DestroyProfileOnBrowserClose", "ThirdPartyStoragePartitioning"],
  ...[
    "AimEnabled",
    "LensOverlay",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PreconnectToSearch",
  ],
];

/** Options for Playwright under which Chromium can reach loopback and nothing else. `*.test` names lead there too. */
export function launchOptions(args = []) {
  return {
    executablePath: findChromium(chromium.executablePath()),
    args: [
      "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
      "--no-proxy-server",
      "--disable-gpu",
      `--disable-features=${DISABLED_FEATURES}`,
      ...args,
    ],
  };
}

/** The same for the headless shell, where there is one. It has the same engine, and opens a tab in half the CPU time. */
export function shellOptions(args = []) {
  const options = launchOptions(args);
  return { ...options, executablePath: findHeadlessShell() ?? options.executablePath };
}
