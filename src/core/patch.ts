// How the end of a list of messages crosses from the worker to the page: only what changed is sent, and the page
// keeps the objects that did not.

import type { Message, Part } from "./chat.ts";

/** A part; or `null` if it is as it was; or the text that has been added to it. */
type PartPatch = Part | string | null;

export interface Patch {
  /** How many messages stay as they are. */
  keep: number;
  messages: (Omit<Message, "parts"> & { parts: PartPatch[] })[];
}

/** `before` and `after` are what follows the messages that are kept. */
export function diff(keep: number, before: readonly Message[], after: readonly Message[]): Patch {
  const known = byId(before);
  const messages = after.map((message) => {
    const old = known.get(message.id);
    return { ...message, parts: message.parts.map((part, i) => diffPart(old?.parts[i], part)) };
  });
  return { keep, messages };
}

function diffPart(old: Part | undefined, part: Part): PartPatch {
  if (!old) return part;
  if (old === part || sameFields(old, part)) return null;
  const grew = old.type === part.type && "text" in old && "text" in part && part.text.startsWith(old.text);
  return grew ? part.text.slice(old.text.length) : part;
}

export function applyPatch(messages: readonly Message[], { keep, messages: changes }: Patch): readonly Message[] {
  const before = messages.slice(keep);
  const known = byId(before);
  const after = changes.map((change): Message => {
    const old = known.get(change.id);
    const parts = change.parts.map((patch, i) => patchPart(old?.parts[i], patch));
    const message = { ...change, parts: old && sameItems(old.parts, parts) ? old.parts : parts };
    return old && sameFields(old, message) ? old : message;
  });
  return sameItems(before, after) ? messages : messages.slice(0, keep).concat(after);
}

function patchPart(old: Part | undefined, patch: PartPatch): Part {
  if (typeof patch === "string" && old && "text" in old) return { ...old, text: old.text + patch };
  return (patch ?? old) as Part;
}

function byId(messages: readonly Message[]): Map<string, Message> {
  return new Map(messages.map((message) => [message.id, message]));
}

function sameItems(a: readonly unknown[], b: readonly unknown[]): boolean {
  return a.length === b.length && a.every((item, i) => item === b[i]);
}

/** Equal one level deep. */
export function sameFields(a: object, b: object): boolean {
  const entries = Object.entries(a);
  return entries.length === Object.keys(b).length && entries.every(([key, value]) => Reflect.get(b, key) === value);
}
