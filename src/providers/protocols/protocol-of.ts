import type { Host } from "../hosts.ts";
import type { Protocol } from "../protocol.ts";
import { anthropic } from "./anthropic.ts";
import { chatCompletions } from "./chat-completions.ts";
import { gemini } from "./gemini.ts";
import { responses } from "./responses.ts";

export function protocolOf({ protocol }: Host): Protocol {
  return protocol ? { anthropic, responses, gemini }[protocol] : chatCompletions;
}
