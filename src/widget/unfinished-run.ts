// The note in Web Storage that tells the next page to start the worker, although the panel is closed.

import type { Saved } from "./saved.ts";

export function hasUnfinishedRun({ tab, device }: Saved): boolean {
  const { running, chatId } = device.get();
  return !!running && running === (tab.get().chatId ?? chatId);
}

export function markUnfinishedRun({ device }: Saved, chatId: string, isUnfinished: boolean): void {
  if (isUnfinished) device.set({ running: chatId });
  else if (device.get().running === chatId) device.set({ running: undefined });
}
