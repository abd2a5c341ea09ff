export type { ImportResult } from "./core/bridge.ts";
export type {
  CallState,
  ChatEvent,
  ChatInfo,
  FilePart,
  ImagePart,
  LimitReason,
  Message,
  Part,
  PauseReason,
  ReasoningPart,
  RunResult,
  Snapshot,
  SourcePart,
  Status,
  TextPart,
  ToolPart,
} from "./core/chat.ts";
export type { Embedder } from "./core/embedder.ts";
export { AgentError, type ErrorCode, type ErrorData } from "./core/errors.ts";
export type { HeadersOption } from "./core/headers.ts";
export type { Json, JsonObject } from "./core/json.ts";
export type { Limits } from "./core/limits.ts";
export type { MemoryChange, MemoryItem, MemoryWriteOptions } from "./core/memory.ts";
export type {
  AnsweredCall,
  CustomModel,
  Endpoint,
  FinishReason,
  HostedModel,
  Model,
  ModelEvent,
  ModelInfo,
  ModelRequest,
  ModelSpec,
  ModelTurn,
  PdfPart,
  Provider,
  Secrets,
  ToolDeclaration,
} from "./core/model.ts";
export type { EarlierResult } from "./core/tool.ts";
export type { Price, Usage } from "./core/usage.ts";
export type { Agent } from "./page/agent.ts";
export type { BeforeRequest } from "./page/before-request.ts";
export type { Chat, SendOptions } from "./page/chat.ts";
export type { Chats } from "./page/chats.ts";
export { createAgent } from "./page/create-agent.ts";
export type { Input } from "./page/input.ts";
export type { KeptKey, Keys, ProviderRef, Remember } from "./page/keys.ts";
export type { Memory } from "./page/memory.ts";
export { finishOpenRouterSignIn, signInWithOpenRouter } from "./page/openrouter.ts";
export type { AgentOptions, AnyAgentOptions, Configuration } from "./page/options.ts";
export type { Run } from "./page/run.ts";
export type { RunOptions } from "./page/single-run.ts";
export { askUserTool } from "./tools/ask-user.ts";
export { defineTool, type QuestionTool, type Tool, type ToolContext, type ToolDefinition } from "./tools/define.ts";
export { type FetchToolOptions, fetchTool } from "./tools/fetch.ts";
export { type GeolocationToolOptions, geolocationTool } from "./tools/geolocation.ts";
export { jsonSchema } from "./tools/json-schema.ts";
export { type MemoryToolOptions, memoryTool } from "./tools/memory.ts";
export type { Schema } from "./tools/schema.ts";
export { clipboardTool } from "./tools/site/clipboard.ts";
export { type NavigateToolOptions, navigateTool } from "./tools/site/navigate.ts";
export { pageTool } from "./tools/site/page.ts";
export { type SiteSearchResult, type SiteSearchToolOptions, siteSearchTool } from "./tools/site/search.ts";
export { timeTool } from "./tools/site/time.ts";
