import * as calls from "./calls.ts";
import * as chatList from "./chat-list.ts";
import * as conversation from "./conversation.ts";
import * as errors from "./errors.ts";
import type { RequiredKey } from "./required.ts";
import * as setup from "./setup.ts";

const ENGLISH = { ...conversation.en, ...calls.en, ...chatList.en, ...setup.en, ...errors.en };
const CHINESE: AllStrings = { ...conversation.zh, ...calls.zh, ...chatList.zh, ...setup.zh, ...errors.zh };

export type AllStrings = typeof ENGLISH;

/** The widget's texts. `{}` stands for a value. */
export type Strings = Pick<AllStrings, RequiredKey> & Partial<AllStrings>;

export function stringsFor(language: string): AllStrings {
  return /^zh/i.test(language) ? CHINESE : ENGLISH;
}

export function format(text: string, value: string | number): string {
  return text.split("{}").join(String(value));
}
