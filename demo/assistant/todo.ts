import * as v from "valibot";

export const Todo = v.object({
  title: v.pipe(v.string(), v.trim(), v.nonEmpty()),
  done: v.optional(v.boolean(), false),
  /** When to remind the user, as an ISO instant. */
  due: v.optional(v.pipe(v.string(), v.isoTimestamp())),
});

export type Todo = v.InferOutput<typeof Todo>;
