export { connectMcp, type McpConnection, type McpOptions } from "./connect.ts";
