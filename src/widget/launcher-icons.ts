// The two icons that the launcher has before the rest has loaded.

export const CHAT_PATH = "M7 4h10a4 4 0 0 1 4 4v5a4 4 0 0 1-4 4h-5l-5 4v-4a4 4 0 0 1-4-4V8a4 4 0 0 1 4-4";
export const ALERT_PATH = "M12 2a10 10 0 1 0 .1 0M12 7v6M12 17v0";
