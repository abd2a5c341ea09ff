// The app's texts and formats, in the browser's language.

import { en } from "./strings/en.ts";
import { zh } from "./strings/zh.ts";

export const isChinese = /^zh/i.test(navigator.language);
export const locale = /^(en|zh)\b/i.test(navigator.language) ? navigator.language : "en";
export const strings = isChinese ? zh : en;

export const formatSize = (bytes: number) => `${Math.ceil(bytes / 1e6).toLocaleString(locale)}\u00a0MB`;

export function formatTime(instant: string | number): string {
  const date = new Date(instant);
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  const day = { year, month: "short", day: "numeric", weekday: "short" } as const;
  return date.toLocaleString(locale, { ...day, hour: "numeric", minute: "2-digit" });
}
