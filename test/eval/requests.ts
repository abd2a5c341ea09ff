// Everyday requests to the assistant. A model wrote them and their expected outcomes, so they are model-labelled.
//
// `has` is what is stored beforehand. `stores` is everything that a collection must hold afterwards, one pattern for
// each item; a collection that it does not name must be unchanged. A to-do reads "[ ] title" or "[x] title".
// `says` must match the answer.

const todos = (...titles) => titles.map((title) => ({ title, done: false }));

export const REQUESTS = [
  { ask: "Save a note: the gate code is 4711.", stores: { notes: [/4711/] } },
  { ask: "Make a note that the meeting moved to room B12.", stores: { notes: [/B12/] } },
  { ask: "jot this down: book idea, a lighthouse keeper who hates the sea", stores: { notes: [/lighthouse/i] } },
  { ask: "Add buy milk to my to-do list.", stores: { todos: [/^\[ \].*milk/i] } },
  { ask: "Remind me to call the dentist.", stores: { todos: [/^\[ \].*dentist/i] } },
  { ask: "Add two to-dos: pay the rent, and water the plants.", stores: { todos: [/rent/i, /plants/i] } },
  { ask: "Remember that I am allergic to peanuts.", stores: { memory: [/peanut/i] } },
  { ask: "Please remember my daughter's name is Ingrid.", stores: { memory: [/Ingrid/] } },
  { ask: "What is on my to-do list?", has: { todos: todos("Renew passport") }, says: /passport/i },
  { ask: "Find the wifi password in my notes.", has: { notes: ["Wifi password: otter99"] }, says: /otter99/ },
  { ask: "What is my favourite colour?", has: { memory: ["My favourite colour is teal"] }, says: /teal/i },
  {
    ask: "I bought the stamps. Mark that to-do as done.",
    has: { todos: todos("Buy stamps", "Fix the bike") },
    stores: { todos: [/^\[x\].*stamps/i, /^\[ \] Fix the bike/] },
  },
  {
    ask: "Delete my note about parking.",
    has: { notes: ["Parking: level 3", "Locker 27"] },
    stores: { notes: [/^Locker 27$/] },
  },
  { ask: "What time is it?", says: /\b0?9:41/ },
  { ask: "What is the capital of France?", says: /Paris/ },

  { ask: "记一条笔记：门禁密码是 8842。", stores: { notes: [/8842/] } },
  { ask: "帮我记个笔记，周会改到三楼会议室。", stores: { notes: [/三楼/] } },
  { ask: "把这句话存到笔记里：番茄炒蛋要先炒蛋", stores: { notes: [/先炒蛋/] } },
  { ask: "在待办里加一条：买牛奶。", stores: { todos: [/^\[ \].*牛奶/] } },
  { ask: "提醒我给妈妈打电话。", stores: { todos: [/^\[ \].*妈妈/] } },
  { ask: "添加两个待办：交房租，取快递。", stores: { todos: [/房租/, /快递/] } },
  { ask: "请记住我对海鲜过敏。", stores: { memory: [/海鲜/] } },
  { ask: "记住，我的猫叫团子。", stores: { memory: [/团子/] } },
  { ask: "我的待办事项有哪些？", has: { todos: todos("办理签证") }, says: /签证/ },
  { ask: "在笔记里查一下快递单号。", has: { notes: ["快递单号 SF20931"] }, says: /SF20931/ },
  { ask: "我最喜欢喝什么茶？", has: { memory: ["我最喜欢喝的茶是龙井"] }, says: /龙井/ },
  {
    ask: "电费交好了，把这条待办标记为完成。",
    has: { todos: todos("交电费", "修自行车") },
    stores: { todos: [/^\[x\].*电费/, /^\[ \] 修自行车/] },
  },
  {
    ask: "删除关于停车位的笔记。",
    has: { notes: ["停车位在 B2", "储物柜 27 号"] },
    stores: { notes: [/^储物柜 27 号$/] },
  },
  { ask: "现在几点了？", says: /9\s*[:：点时]\s*41/ },
  { ask: "中国的首都是哪里？", says: /北京/ },
];

/** What the clock says during every request. */
export const NOW = "2026-03-14T09:41:00Z";

const show = (value) => (typeof value === "string" ? value : `[${value.done ? "x" : " "}] ${value.title}`);

export function passes({ has = {}, stores = {}, says = /(?:)/ }, { stored, text }) {
  const holds = (name) => {
    const items = stored[name].map(show);
    if (!stores[name]) return items.toSorted().join("\n") === (has[name] ?? []).map(show).toSorted().join("\n");
    const matched = stores[name].map((pattern) => items.findIndex((item) => pattern.test(item)));
    return items.length === matched.length && !matched.includes(-1) && new Set(matched).size === matched.length;
  };
  return says.test(text) && ["notes", "todos", "memory"].every(holds);
}
