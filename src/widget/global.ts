// What this exports is the global `Tabloop`.

export * from "tabloop";
export { createAgent, defineTool, memoryTool } from "./bare-schemas.ts";
