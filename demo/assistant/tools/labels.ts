import { isChinese } from "../strings.ts";

/** The titles of the calls' cards. The widget has its own for the built-in tools. */
export const LABELS: Record<string, string> = isChinese
  ? {
      search_saved: "查找已保存的内容",
      add_todo: "添加待办",
      list_todos: "查看待办",
      finish_todo: "完成待办",
      reopen_todo: "恢复待办",
      save_note: "保存笔记",
      remember_fact: "记住这件事",
      change_item: "修改内容",
      delete_item: "删除内容",
    }
  : {
      search_saved: "Searching what is saved",
      add_todo: "Adding a to-do",
      list_todos: "Reading the to-do list",
      finish_todo: "Ticking off a to-do",
      reopen_todo: "Unticking a to-do",
      save_note: "Saving a note",
      remember_fact: "Remembering",
      change_item: "Changing an item",
      delete_item: "Deleting an item",
    };
