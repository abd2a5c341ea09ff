// The real loop on this thread, with scripted models, for what needs no worker, no second tab and no reload.

import * as v from "valibot";
import { onTestFinished } from "vitest";
import { defineTool } from "../../src/index.ts";
import { createTestAgent, scriptedModel } from "../../src/testing/index.ts";

/** An agent whose model gives these answers in turn, whatever its history, and then "Done." */
export function scripted(answers, options = {}) {
  const left = [...answers];
  const model = scriptedModel(async (request) => {
    const answer = left.shift() ?? "Done.";
    return typeof answer === "function" ? answer(request) : answer;
  });
  const agent = createTestAgent({ model, ...options });
  onTestFinished(agent.close);
  return { agent, chat: agent.chat(), requests: model.requests };
}

export const tool = (name, run, fields = {}) =>
  defineTool({ name, description: `The ${name} tool.`, input: v.looseObject({}), run, ...fields });

/** An answer with these calls, each a name or `[name, input]`. */
export const calling = (...calls) => ({
  calls: calls.map((call) => [call].flat()).map(([name, input = {}]) => ({ name, input })),
});

export const callsIn = (chat) =>
  chat
    .getSnapshot()
    .messages.flatMap((message) => message.parts)
    .filter((part) => part.type === "tool");

export const statesIn = (chat) => callsIn(chat).map(({ name, state }) => `${name} ${state}`);

/** Resolves to the first call that is in this state. */
export function callIn(chat, state) {
  return new Promise((resolve) =>
    chat.subscribe(() => {
      const call = callsIn(chat).find((each) => each.state === state);
      if (call) resolve(call);
    }),
  );
}

export const until = (chat, test) => new Promise((resolve) => chat.subscribe((now) => test(now) && resolve(now)));

const wordsOf = (parts) => parts.map((part) => part.text ?? part.result?.text ?? "").join("|");

/** A snapshot's messages, or a request's turns with their results, as "role: text". */
export const said = (messages) => messages.map(({ role, parts }) => `${role}: ${wordsOf(parts)}`);

export const resultsIn = ({ turns }) => turns.flatMap(({ parts }) => parts.flatMap((part) => part.result?.text ?? []));
