// What a test page has as globals: the built package, and Valibot. Each page load parses all of it, so it is kept small.
import * as v from "valibot";
import * as tabloop from "../../dist/index.js";
import { scriptedModel } from "../../dist/testing.js";

/** Resolves to the first snapshot of the chat that passes the test. */
function until(chat, test) {
  return new Promise((resolve) => chat.subscribe((snapshot) => test(snapshot) && resolve(snapshot)));
}

/** The calls in a snapshot. */
function callsIn({ messages }) {
  return messages.flatMap((message) => message.parts).filter((part) => part.type === "tool");
}

/** A snapshot's messages, as "role: text". */
function transcript({ messages }) {
  return messages.map(
    ({ role, parts }) => `${role}: ${parts.map((part) => (part.type === "text" ? part.text : "")).join("")}`,
  );
}

/** What a promise rejects with, as data that can leave the page. */
function failure(promise) {
  return promise.then(
    () => undefined,
    (error) => ({ ...error, name: error.name, message: error.message }),
  );
}

Object.assign(globalThis, tabloop, { scriptedModel, v, until, callsIn, transcript, failure });

/** A tool with no schema to speak of. */
globalThis.tool = (name, run, fields) =>
  tabloop.defineTool({ name, description: `The ${name} tool.`, input: v.looseObject({}), run, ...fields });

/** A run's events, and its result or failure. */
globalThis.follow = async (run) => {
  const events = [];
  const error = await failure(
    (async () => {
      for await (const event of run) events.push(event);
    })(),
  );
  return { events, error, result: error ? undefined : await run };
};
