import { localEmbedder } from "tabloop/local";
import { createAssistant, LOCAL_OPTIONS } from "../../../../demo/assistant/assistant.ts";
import { download, timeSend } from "./tabloop.js";

export { measure } from "./tabloop.js";

let agent;

/** The first request reads the prompt's fixed start, which later ones reuse. */
export async function openAssistant({ model, embedder }) {
  const embed = embedder && localEmbedder({ source: embedder });
  await embed?.download();
  agent = createAssistant({ model: await download(model, LOCAL_OPTIONS), embed, limits: { maxSteps: 5 } });
  await agent.chat().send("Hi");
}

export const timeRequest = (request) => timeSend(agent, request);
