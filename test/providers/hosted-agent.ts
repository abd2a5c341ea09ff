import { onTestFinished } from "vitest";
import { createTestAgent } from "../../src/testing/index.ts";

/** The real loop on this thread, closed with the test. */
export function agentWith(model, options = {}) {
  const agent = createTestAgent({ model, ...options });
  onTestFinished(agent.close);
  return { agent, chat: agent.chat() };
}

export const lastMessage = (chat) => chat.getSnapshot().messages.at(-1);
