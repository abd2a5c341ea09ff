const COLLECTIONS = ["notes", "todos", "memory"];

/** Makes one request of an assistant that has stored only `has`, and then undoes what it changed. */
export async function attempt(agent, { ask, has }) {
  const eachCollection = async (work) =>
    Object.fromEntries(
      await Promise.all(COLLECTIONS.map(async (name) => [name, await work(agent.memory(name), name)])),
    );
  const values = async (memory) => (await memory.list()).map(({ value }) => value);

  const earlierChanges = await eachCollection(async (memory, name) => {
    for (const { id } of await memory.list()) await memory.delete(id);
    for (const value of has[name] ?? []) await memory.put(crypto.randomUUID(), value);
    return (await memory.changes()).map(({ id }) => id);
  });

  const chat = agent.chat(crypto.randomUUID());
  const start = performance.now();
  const { text, error } = await chat.send(ask).catch((failure) => ({ text: "", error: failure.message }));
  const seconds = (performance.now() - start) / 1000;
  const calls = chat.getSnapshot().messages.flatMap(({ parts }) => parts.filter((part) => part.type === "tool"));
  const stored = await eachCollection(values);

  const afterUndo = await eachCollection(async (memory, name) => {
    for (const { id } of await memory.changes()) if (!earlierChanges[name].includes(id)) await memory.undo(id);
    return values(memory);
  });
  return {
    text,
    error,
    seconds,
    stored,
    afterUndo,
    calls: calls.map(({ name, input, state }) => `${name}(${JSON.stringify(input)}) ${state}`),
  };
}
