import { isDeepStrictEqual } from "node:util";

const textOf = ({ parts }) => parts.map((part) => part.text ?? "").join("");
const repeats = (list) => list.filter((item, i) => list.indexOf(item) < i);

/** Holds what the tabs show at the end against what was sent, and against what the servers saw. */
export function audit({ snapshots, entries, sent, stopped, shop, tabsOf }) {
  const [{ messages }] = snapshots;
  const texts = messages.map(textOf);
  const calls = messages
    .flatMap(({ parts }) => parts)
    .filter(({ type, name }) => type === "tool" && /^(pay|wire|click)$/.test(name));
  const effects = shop.calls.filter(({ name }) => name !== "look");
  const acted = new Set(effects.map(({ callId }) => callId));
  const mayHaveActed = calls.filter(({ state }) => !["denied", "cancelled"].includes(state));

  // A message that is sent to a paused chat stops the run before it.
  const replaced = messages.filter(({ id }) => entries.some(({ type, runId }) => type === "stop" && runId === id));
  const excused = new Set([...stopped, ...replaced.map(textOf)]);
  const unanswered = sent.filter((text) => !texts.includes(`That settles ${text}`));

  const clicks = effects.filter(({ name }) => name === "click");
  const askedIn = ({ callId }) => {
    const step = messages.findIndex(({ parts }) => parts.some((part) => part.callId === callId));
    return textOf(messages.findLast(({ role }, i) => role === "user" && i < step));
  };

  return {
    seen: {
      messages: sent.length,
      answered: sent.length - unanswered.length,
      requests: shop.server.requests.length,
      "side effects": effects.length,
      "by child calls": effects.filter(({ callId }) => callId.includes(".")).length,
      "bound to their tab": clicks.length,
      "interrupted calls": calls.filter(({ state }) => state === "interrupted").length,
      takeovers: entries.filter(({ type }) => type === "takeover").length,
    },
    faults: {
      duplicates: [...repeats(effects.map(({ job }) => job)), ...repeats(texts.filter((text) => sent.includes(text)))],
      lost: sent.filter((text) => !texts.includes(text)),
      stuck: unanswered.filter((text) => !excused.has(text)),
      wrongTab: clicks.filter((click) => !tabsOf(askedIn(click)).includes(click.tab)),
      divergedReplays: entries.filter(({ error }) => error?.includes?.("run again from the top")),
      invalidRequests: shop.server.refused,
      misreportedCalls: [
        ...effects.filter((effect) => !mayHaveActed.some(({ callId }) => callId === effect.callId)),
        ...calls.filter(({ state, callId }) => state === "done" && !acted.has(callId)),
      ],
      disagreements: snapshots.flatMap((snapshot, tab) =>
        isDeepStrictEqual(snapshot, snapshots[0]) ? [] : `tab ${tab}`,
      ),
    },
  };
}
