// The eval's side in the browser: the assistant itself, on the real loop and the real local models.

import { localEmbedder, localModel } from "tabloop/local";
import { createAssistant, LOCAL_OPTIONS, system } from "../../demo/assistant/assistant.ts";
import { attempt } from "./attempt.ts";

let agent: ReturnType<typeof createAssistant>;
let local: ReturnType<typeof localModel>;

/** Resolves to why the embedder could not be downloaded, if it could not. */
export async function load({ source, embedderSource }) {
  local = localModel({ ...LOCAL_OPTIONS, source, maxOutputTokens: 128, body: { temperature: 0 } });
  await local.download();
  const embedder = localEmbedder({ source: embedderSource });
  const problem = await embedder.download().catch((error) => error.message);
  agent = createAssistant({ model: local, ...(!problem && { embed: embedder }), limits: { maxSteps: 5 } });
  return problem;
}

export async function ask(request) {
  // In the app, this happens while the user types.
  await local.warm({ system });
  return attempt(agent, request);
}
