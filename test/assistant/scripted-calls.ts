// The calls that the tests' scripted models make of the assistant's tools. An item is `{ id, text }`.

export const calls = {
  addTodo: (title) => ({ name: "todos", input: { action: "save", value: { title } } }),
  finishTodo: ({ id, text }) => ({ name: "todos", input: { action: "save", id, value: { title: text, done: true } } }),
  saveNote: (value) => ({ name: "notes", input: { action: "save", value } }),
  changeNote: ({ id }, value) => ({ name: "notes", input: { action: "save", id, value } }),
  deleteNote: ({ id }) => ({ name: "notes", input: { action: "delete", id } }),
};
