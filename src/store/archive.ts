export { exportAll } from "./archive/export.ts";
export { importAll } from "./archive/import.ts";
