// The simulated site's tools: how each is planned, and what the replayable one does.

const plan = (fields) => ({ readOnly: false, needsApproval: false, ...fields });

export const TOOLS = {
  look: plan({ readOnly: true }),
  pay: plan(),
  wire: plan({ needsApproval: true }),
  file: plan({ after: ["pay"], sequential: true }),
  click: plan({ inTab: true }),
  ask: plan({ readOnly: true, question: true }),
  fail: plan({ readOnly: true }),
  program: plan({ replayable: true }),
};

export const specsOf = (names) =>
  names.map((name) => ({
    name,
    description: name,
    input: { type: "object" },
    ...(TOOLS[name].inTab && { inTab: true }),
  }));

const CHILDREN = [
  ["pay", "pay", "look"],
  ["fail", "pay", "wire"],
  ["click", "pay"],
];

/** Makes calls side by side. Its last call holds the order in which they ended, so a replay in another order is caught. */
export async function program({ job }, call) {
  const order = [];
  const note = (outcome) => order.push(outcome);
  const children = CHILDREN[job % CHILDREN.length];
  await Promise.all(
    children.map((name, i) => call(name, { job: `${job}.${i}` }).then(note, () => note(`failed ${i}`))),
  );
  await call("pay", { job: `${job}.last`, order });
  return order;
}
