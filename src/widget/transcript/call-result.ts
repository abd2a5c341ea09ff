import { useEffect, useState } from "preact/hooks";
import type { Chat, Json, ToolPart } from "tabloop";

export interface Result {
  output: Json | undefined;
  isWhole: boolean;
  loadWhole(): Promise<void>;
}

/** A call's output. The whole of a shortened one is read from storage when asked for, or at once if `isNeeded`. */
export function useWholeResult(chat: Chat, { callId, output, shortened }: ToolPart, isNeeded: boolean): Result {
  const [whole, setWhole] = useState<{ callId: string; output: Json | undefined }>();
  const isLoaded = whole?.callId === callId;
  const isWhole = isLoaded || !shortened;
  const loadWhole = async () => setWhole({ callId, output: await chat.result(callId) });

  useEffect(() => {
    if (isNeeded && !isWhole) loadWhole().catch(reportError);
  }, [callId, isNeeded, isWhole]);

  return { output: isLoaded ? whole.output : output, isWhole, loadWhole };
}
