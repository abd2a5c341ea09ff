import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { launchOptions } from "./launch.ts";

/** A Chromium profile on the disk, which outlives the browsers that are started on it. */
export function diskProfile() {
  const folder = mkdtempSync(join(tmpdir(), "tabloop-profile-"));
  const profile = {
    context: undefined,
    async start() {
      profile.context = await chromium.launchPersistentContext(folder, launchOptions());
    },
    /** SIGKILL for each process of the browser that `start` launched, by the ids that this browser gives. */
    async kill() {
      const { context } = profile;
      const session = await context.browser().newBrowserCDPSession();
      const { processInfo } = await session.send("SystemInfo.getProcessInfo");
      const closed = context.waitForEvent("close");
      for (const { id } of processInfo.filter(({ id }) => id > 0)) {
        try {
          process.kill(id, "SIGKILL");
        } catch (error) {
          if (error.code !== "ESRCH") throw error;
        }
      }
      await closed;
      await context.close();
    },
    async remove() {
      await profile.context?.close();
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
  return profile;
}
