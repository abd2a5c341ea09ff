export const en = {
  searchingSite: "Searching this site…",
  searchResults: "Search results from this site ({})",
  noResults: "The search of this site found nothing. Try other words.",
  searchPartial: "Part of the site was not searched.",
  searchFailed: "This site could not be searched.",
  searchOnly: "This is a search. A model can write an answer.",
  setUpModel: "Set up a model",
  askModel: "Ask the model",
};

export const zh: typeof en = {
  searchingSite: "正在搜索本站…",
  searchResults: "本站搜索结果（{}）",
  noResults: "站内搜索没有找到结果，请换个说法。",
  searchPartial: "本站部分内容未被搜索。",
  searchFailed: "无法搜索本站。",
  searchOnly: "这只是搜索。模型可以为你写出回答。",
  setUpModel: "设置模型",
  askModel: "询问模型",
};
