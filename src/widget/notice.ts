import type { ErrorCode } from "tabloop";
import { type Child, h } from "./dom.ts";
import type { Strings } from "./strings.ts";

const HEADLINES: Partial<Record<ErrorCode, keyof Strings>> = {
  no_key: "noKey",
  bad_key: "badKey",
  no_credit: "noCredit",
  unreachable: "unreachable",
};

/** Says what is the matter, beside the buttons that mend it. */
export function notice(text: string, ...actions: Child[]): HTMLElement {
  return h("div", { part: "notice", role: "status" }, h("p", "grow", text), ...actions);
}

/** A headline in the visitor's language, above the error's own words. Text alone is its own headline. */
export function errorNotice(strings: Strings, error: unknown, ...actions: Child[]): HTMLElement {
  const { code, message }: { code?: ErrorCode; message?: string } = Object(error);
  const headline = typeof error === "string" ? error : strings[(code && HEADLINES[code]) ?? "failed"];
  // What the SDK says of a missing key is meant for a programmer.
  const words = code !== "no_key" && message && h("small", {}, message);
  return h("div", { part: "notice error", role: "alert" }, h("p", "grow", headline, words), ...actions);
}
