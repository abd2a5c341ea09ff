import * as v from "valibot";

/** An object in Web Storage. Where site data is blocked or full, it lasts as long as the page. */
export function stored<Fields extends object>(
  area: "localStorage" | "sessionStorage",
  key: string,
  schema: v.GenericSchema<unknown, Fields>,
) {
  let unsaved: Fields | undefined;

  function read(): Fields {
    try {
      return unsaved ?? v.parse(schema, JSON.parse(window[area].getItem(key) ?? "{}"));
    } catch {
      return v.parse(schema, {});
    }
  }

  /** Writes only these fields, over whatever any tab has saved by now. One that is `undefined` is removed. */
  function patch(change: Partial<Fields>): void {
    const fields = { ...read(), ...change };
    try {
      window[area].setItem(key, JSON.stringify(fields));
      unsaved = undefined;
    } catch {
      unsaved = fields;
    }
  }

  return { read, patch };
}
