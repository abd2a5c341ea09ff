export const en = {
  input: "Input",
  result: "Result",
  allow: "Allow",
  deny: "Deny",
  running: "Working…",
  waiting: "Waiting",
  approval: "Needs your approval",
  done: "Done",
  error: "Failed",
  denied: "Denied",
  cancelled: "Cancelled",
  interrupted: "Outcome unknown",
};

export const zh: typeof en = {
  input: "输入",
  result: "结果",
  allow: "允许",
  deny: "拒绝",
  running: "处理中…",
  waiting: "等待中",
  approval: "需要你的允许",
  done: "已完成",
  error: "失败",
  denied: "已拒绝",
  cancelled: "已取消",
  interrupted: "结果未知",
};
