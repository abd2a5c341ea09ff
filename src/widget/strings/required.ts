/** The keys of version 0.1. Any other key is optional, so that a translation of that version still type-checks. */
// biome-ignore format: one key to a line would fill two screens.
export type RequiredKey =
  | "heading" | "greeting" | "open" | "close" | "back" | "cancel" | "newChat"
  | "conversation" | "message" | "placeholder" | "send" | "stop" | "attach" | "image" | "removeImage"
  | "badImage" | "loadImage" | "you" | "earlier" | "latest" | "reasoning" | "copy" | "copied"
  | "retry" | "resume" | "queued" | "incomplete" | "tokens"
  | "input" | "result" | "allow" | "deny" | "running" | "waiting" | "approval" | "done"
  | "error" | "denied" | "cancelled" | "interrupted"
  | "retrying" | "offline" | "paused" | "limit" | "failed" | "noKey" | "badKey" | "noCredit"
  | "unreachable"
  | "chats" | "search" | "noChats" | "rename" | "save" | "delete" | "export" | "import"
  | "imported"
  | "settings" | "privacy" | "provider" | "otherProvider" | "address" | "key" | "optionalKey" | "remember"
  | "rememberMemory" | "rememberTab" | "rememberDevice" | "keyKept" | "forget" | "connect" | "signIn" | "model"
  | "start"
  | "localHeading" | "localOffer" | "localAbout" | "download" | "unknownSize" | "useLocal";
