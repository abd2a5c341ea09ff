import type { Agent } from "tabloop";
import type { Saved } from "./saved.ts";
import type { ModelChoice } from "./setup/model-choice.ts";
import type { Strings } from "./strings.ts";

/** What the element gives its panel. */
export interface Settings {
  agent: Agent;
  models: ModelChoice;
  saved: Saved;
  strings: Strings;
  /** For numbers and dates. */
  locale: string;
  suggestions: readonly string[];
  /** Where an answer's images load from unasked. */
  imageOrigins: readonly string[];
}

/** What every view works with. */
export interface Context extends Settings {
  /** Tells a screen reader. */
  announce(text: string): void;
  /** Shows the failure of something that the user asked for. */
  report(error: unknown): void;
}
