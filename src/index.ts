export type { ImportResult } from "./core/bridge.ts";
export type {
  ChatEvent,
  ChatInfo,
  FilePart,
  ImagePart,
  Message,
  Part,
  ReasoningPart,
  RunResult,
  Snapshot,
  SourcePart,
  TextPart,
  ToolPart,
} from "./core/chat.ts";
export { AgentError, type ErrorCode } from "./core/errors.ts";
export type { Json } from "./core/json.ts";
export type { Limits } from "./core/limits.ts";
export type {
  CustomModel,
  Endpoint,
  HostedModel,
  Model,
  ModelEvent,
  ModelInfo,
  ModelRequest,
  Provider,
} from "./core/model.ts";
export type { MemoryItem } from "./core/tool.ts";
export type { Usage } from "./core/usage.ts";
export { type Agent, createAgent } from "./page/agent.ts";
export type { Chat } from "./page/chat.ts";
export type { KeptKey, Remember } from "./page/keys.ts";
export type { Memory } from "./page/memory.ts";
export { finishOpenRouterSignIn, signInWithOpenRouter } from "./page/openrouter.ts";
export type { AgentOptions } from "./page/options.ts";
export type { Run } from "./page/run.ts";
export { defineTool, type QuestionTool, type Tool, type ToolContext, type ToolDefinition } from "./tools/define.ts";
export { fetchTool } from "./tools/fetch.ts";
export { geolocationTool } from "./tools/geolocation.ts";
export { jsonSchema } from "./tools/json-schema.ts";
export { memoryTool } from "./tools/memory.ts";
export type { Schema } from "./tools/schema.ts";
export { clipboardTool } from "./tools/site/clipboard.ts";
export { navigateTool } from "./tools/site/navigate.ts";
export { pageTool } from "./tools/site/page.ts";
export { siteSearchTool } from "./tools/site/search.ts";
export { timeTool } from "./tools/site/time.ts";
