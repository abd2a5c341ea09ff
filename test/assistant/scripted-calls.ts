// The calls that the tests' scripted models make of the assistant's tools.

export const calls = {
  addTodo: (title) => ({ name: "add_todo", input: { title } }),
  finishTodo: ({ text }) => ({ name: "finish_todo", input: { title: text } }),
  saveNote: (text) => ({ name: "save_note", input: { text } }),
  changeNote: ({ text }, changed) => ({ name: "change_item", input: { old: text, new: changed } }),
  deleteNote: ({ text }) => ({ name: "delete_item", input: { text } }),
};
