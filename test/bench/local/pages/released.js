// This page is built in the source of version 0.1.0, so its imports are that version's.

import { createAgent } from "tabloop";
import { system, tools } from "../../../../demo/assistant/assistant.ts";
import { download, timeSend } from "./tabloop.js";

export { measure } from "./tabloop.js";

let agent;

/** The first request reads the prompt's fixed start, which later ones reuse. */
export async function openAssistant({ model }) {
  agent = createAgent({ model: await download(model), system, tools, limits: { maxSteps: 5 } });
  await agent.chat().send("Hi");
}

export const timeRequest = (request) => timeSend(agent, request);
