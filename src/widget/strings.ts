export { type AllStrings as Strings, format, stringsFor } from "./strings/index.ts";
