export const en = {
  answerPlaceholder: "Type your answer",
  answerRefused: "That answer was not accepted.",

  removeFile: "Remove {}",
  downloadFile: "Download {}",
  fileTooLarge: "Not attached: {}. The limit for a file is 50 MB.",
  notSent: "The message was not sent.",
  badEncoding: "“{}” is not saved as UTF-8, so its text would be garbled. Save it as UTF-8, and attach it again.",
  unreadFiles: "The model could not read {}. It was told only the name, type and size.",

  edit: "Edit",
  editedMessage: "Edited message",
  replace: "Replace",
  replaceRemoves: "Replace removes all that follows this message. A branch keeps both versions.",
  effectsStay: "These actions have already run, and will not be undone:",
  moreEffects: "and {} more",
  sendInBranch: "Branch",
  branch: "Branch from here",
  branchTitle: "Branch: {}",
  branched: "This is a new branch. The original is in the list of chats.",

  sources: "Sources",
  relatedPages: "Related pages",
  helpful: "Helpful",
  unhelpful: "Not helpful",
};

export const zh: typeof en = {
  answerPlaceholder: "输入你的回答",
  answerRefused: "该回答未被接受。",

  removeFile: "移除 {}",
  downloadFile: "下载 {}",
  fileTooLarge: "未添加：{}。单个文件不能超过 50 MB。",
  notSent: "消息未发送。",
  badEncoding: "“{}”不是 UTF-8 编码，内容会变成乱码。请另存为 UTF-8 后重新添加。",
  unreadFiles: "模型无法读取 {}，只知道其名称、类型和大小。",

  edit: "编辑",
  editedMessage: "编辑后的消息",
  replace: "替换",
  replaceRemoves: "替换会删除此消息之后的全部内容；新建分支则两个版本都保留。",
  effectsStay: "以下操作已经执行，不会撤销：",
  moreEffects: "另有 {} 项",
  sendInBranch: "新建分支",
  branch: "从这里新建分支",
  branchTitle: "分支：{}",
  branched: "这是新的分支，原对话仍在对话列表中。",

  sources: "来源",
  relatedPages: "相关页面",
  helpful: "有帮助",
  unhelpful: "没有帮助",
};
