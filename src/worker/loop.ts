import { next } from "../core/next.ts";
import { planOpenCalls } from "./calls/plan.ts";
import { runCalls } from "./calls/scheduler.ts";
import { ask } from "./model/ask.ts";
import type { RunContext } from "./run-context.ts";

/**
 * The agent: ask what is next, do it, append the outcome. It returns when the run has ended, or waits for a person
 * or the network. To resume after a reload is to call it on a journal that is not finished.
 */
export async function loop(context: RunContext): Promise<void> {
  for (;;) {
    const action = next(context.state, context.run, context.limits);
    switch (action.type) {
      case "ask":
        if (context.deferred) await context.page.afterStep();
        context.deferred = false;
        if ((await ask(context)) === "offline") return context.commit([{ type: "wait", for: "network" }]);
        break;
      case "plan":
        await planOpenCalls(context);
        break;
      case "call":
        await runCalls(context);
        break;
      case "wait":
        return context.commit([{ type: "wait", for: "approval" }]);
      case "end": {
        const unanswered = action.status === "limit" && action.reason !== "max_output_tokens";
        return context.commit([unanswered ? { ...action, fallbackText: context.settings.fallbackText } : action]);
      }
    }
  }
}
