export const en = {
  open: "Open the assistant",
  loadFailed: "The assistant did not load. Try again",
};

export const zh: typeof en = {
  open: "打开助手",
  loadFailed: "助手未能加载，请重试",
};
