import type { Change, Departures, PageSide } from "../core/bridge.ts";
import { AgentError } from "../core/errors.ts";
import { validate } from "../tools/schema.ts";
import { streamEngine } from "./engine-stream.ts";
import type { Keyring } from "./keys.ts";
import type { OpenChat } from "./open-chat.ts";
import type { PageTools } from "./page-tools.ts";

interface Parts {
  tools: PageTools;
  keyring(): Keyring;
  chat(id: string): OpenChat | undefined;
  changed(change: Change): void;
  departures(): Departures;
}

/** What the worker asks of the page. `abortAll` ends the calls and streams of a worker that has gone. */
export function createPageSide({ tools, keyring, chat, changed, departures }: Parts) {
  const working = new Map<string, { cancel: AbortController; pull?: ReturnType<typeof streamEngine> }>();
  const abort = (id: string) => {
    working.get(id)?.cancel.abort();
    working.delete(id);
  };

  const page: PageSide = {
    changed,
    departures,
    abort,
    update(chatId, update) {
      chat(chatId)?.receive(update);
      tools.hear(update.events);
    },
    capabilities: async (models, names) => ({
      secrets: await Promise.all(models.map((model) => keyring().secretsFor(model))),
      hasTools: names.every((name) => tools.has(name)),
      hidden: document.hidden,
    }),

    prepare: (name, input) => tools.prepare(name, input),
    run(invocation) {
      const work = { cancel: new AbortController() };
      working.set(invocation.callId, work);
      const forget = () => working.get(invocation.callId) === work && working.delete(invocation.callId);
      return tools.run(invocation, work.cancel.signal).finally(forget);
    },
    afterStep: () => tools.settled(),
    async checkOutput(chatId, runId, answer) {
      const schema = chat(chatId)?.outputOf(runId);
      const checked = schema && (await validate(schema, answer));
      return checked && "error" in checked ? checked.error : undefined;
    },

    stream(streamId, model, request) {
      const engine = keyring().known(model)?.engine;
      const cancel = new AbortController();
      if (engine) working.set(streamId, { cancel, pull: streamEngine(engine, request, cancel.signal) });
    },
    async pull(streamId) {
      const pull = working.get(streamId)?.pull;
      if (!pull) throw new AgentError("unknown_model", "This page does not have the run's model.");
      const events = await pull();
      if (!events) working.delete(streamId);
      return events;
    },
  };
  return { page, abortAll: () => [...working.keys()].forEach(abort) };
}
