import type { Snapshot } from "tabloop";

const NO_KEY = { code: "no_key", message: "" } as const;

export function isUnderWay({ status }: Snapshot): boolean {
  return status === "running" || status === "approval" || status === "offline";
}

/** Why the run failed. One that is paused for want of a key has failed, as far as the visitor can tell. */
export function failureOf({ reason, error }: Snapshot): Snapshot["error"] {
  return reason === "no_key" ? NO_KEY : error;
}
