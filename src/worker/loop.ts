import { next } from "../core/next.ts";
import { ask } from "./ask.ts";
import type { Drive } from "./drive.ts";
import { planOpenCalls } from "./plan.ts";
import { runCalls } from "./scheduler.ts";

/**
 * The agent: ask what is next, do it, append the outcome. It returns when the run has ended, or waits for a person
 * or the network. To resume after a reload is to call it on a journal that is not finished.
 */
export async function loop(drive: Drive): Promise<void> {
  for (;;) {
    const action = next(drive.state, drive.run, drive.limits);
    switch (action.type) {
      case "ask":
        if ((await ask(drive)) === "offline") return drive.commit([{ type: "wait", for: "network" }]);
        break;
      case "plan":
        await planOpenCalls(drive);
        break;
      case "call":
        await runCalls(drive);
        break;
      case "wait":
        return drive.commit([{ type: "wait", for: "approval" }]);
      case "end": {
        const unanswered = action.status === "limit" && action.reason !== "max_output_tokens";
        return drive.commit([unanswered ? { ...action, fallbackText: drive.settings.fallbackText } : action]);
      }
    }
  }
}
