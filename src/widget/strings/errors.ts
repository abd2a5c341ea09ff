export const en = {
  failed: "Something went wrong.",
  noKey: "Enter an API key to go on.",
  badKey: "The provider refused this key.",
  noCredit: "This account is out of credit.",
  unreachable: "The model could not be reached.",
};

export const zh: typeof en = {
  failed: "出错了。",
  noKey: "请输入 API 密钥以继续。",
  badKey: "服务商拒绝了此密钥。",
  noCredit: "账户余额不足。",
  unreachable: "无法连接模型。",
};
