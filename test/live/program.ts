// Tasks that a real model should solve by writing a program.

const wroteProgram = ({ calls }) => calls.some(({ name, state }) => name === "run_code" && state === "done");
const says = ({ text }, number) => new RegExp(`\\b${number}\\b`).test(text.replace(/(?<=\d)[,\s](?=\d{3})/g, ""));

const asking = (task) => async (page, site, model) => {
  await page.goto(site.url);
  await page.evaluate('import("/dist/tabloop.code.js").then(({ codeTool }) => { window.codeTool = codeTool })');
  return page.evaluate(perform, { model, ...task });
};

export const PROGRAM_TASKS = [
  {
    name: "a program over 20 orders and their customers",
    perform: asking({ words: "What do the orders of customers in Norway add up to?" }),
    passes: (outcome) => wroteProgram(outcome) && says(outcome, 2570),
  },
  {
    name: "a program that sums a column of an attached CSV",
    perform: asking({ words: "How many cups were sold in Oslo, in all?", csvRows: 3000 }),
    passes: (outcome) => wroteProgram(outcome) && says(outcome, 4500),
  },
];

/** Runs in the page, on the globals of `kit.js`. It gives what `perform` in tasks.ts gives. */
async function perform({ model, words, csvRows = 0 }) {
  const shop = [
    defineTool({
      name: "list_orders",
      description: "List all orders, as an array of { id, customerId, total }.",
      readOnly: true,
      run: () => Array.from({ length: 20 }, (_, n) => ({ id: n + 1, customerId: `cus_${n}`, total: 127 + 13 * n })),
    }),
    defineTool({
      name: "get_customer",
      description: 'Get one customer, as { id, country }. The country is a name, such as "Sweden".',
      input: v.object({ id: v.string() }),
      readOnly: true,
      run: ({ id }) => ({ id, country: id.at(-1) % 2 ? "Norway" : "Sweden" }),
    }),
  ];
  const rows = Array.from({ length: csvRows }, (_, n) => `${n};${["Oslo", "Lima", "Tokyo"][n % 3]};${n % 10}`);
  const attached = csvRows ? [new File([["id;city;cups", ...rows].join("\r\n")], "sales.csv")] : [];

  const limits = { maxSteps: 5, maxRetries: 1, maxResultChars: 2000 };
  const agent = createAgent({
    model,
    tools: [...(csvRows ? [] : shop), codeTool()],
    system: "Answer briefly.",
    limits,
  });
  const chat = agent.chat();
  const { text = "", error } = await chat
    .send([words, ...attached])
    .catch(({ code, message }) => ({ error: `${code}: ${message}` }));
  const snapshot = chat.getSnapshot();
  await agent.close();
  return { calls: callsIn(snapshot).filter((call) => !call.parentId), text, error, usage: snapshot.usage };
}
