import * as calls from "./calls.ts";
import * as chatList from "./chat-list.ts";
import * as conversation from "./conversation.ts";
import * as errors from "./errors.ts";
import { isChinese } from "./language.ts";
import * as launcher from "./launcher.ts";
import * as messages from "./messages.ts";
import type { RequiredKey } from "./required.ts";
import * as setup from "./setup.ts";
import * as tools from "./tools.ts";

const ENGLISH = {
  ...launcher.en,
  ...conversation.en,
  ...messages.en,
  ...calls.en,
  ...tools.en,
  ...chatList.en,
  ...setup.en,
  ...errors.en,
};
const CHINESE: AllStrings = {
  ...launcher.zh,
  ...conversation.zh,
  ...messages.zh,
  ...calls.zh,
  ...tools.zh,
  ...chatList.zh,
  ...setup.zh,
  ...errors.zh,
};

export type AllStrings = typeof ENGLISH;

/** The widget's texts. `{}` stands for a value. */
export type Strings = Pick<AllStrings, RequiredKey> & Partial<AllStrings>;

export function stringsFor(language: string): AllStrings {
  return isChinese(language) ? CHINESE : ENGLISH;
}

export function format(text: string, value: string | number): string {
  return text.split("{}").join(String(value));
}
