export const en = {
  chats: "Chats",
  search: "Search chats",
  noChats: "No chats found.",
  rename: "Rename",
  save: "Save",
  delete: "Delete",
  export: "Export",
  import: "Import",
  imported: "Chats imported: {}",
  waitsForYou: "Waiting for you",
};

export const zh: typeof en = {
  chats: "对话记录",
  search: "搜索对话",
  noChats: "没有找到对话。",
  rename: "重命名",
  save: "保存",
  delete: "删除",
  export: "导出",
  import: "导入",
  imported: "已导入 {} 个对话",
  waitsForYou: "等待你处理",
};
