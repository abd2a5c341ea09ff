export { Markdown } from "./markdown/markdown.tsx";
export { ErrorNotice, Notice } from "./notice.tsx";
export { type ModelChoice, modelChoice } from "./setup/model-choice.ts";
export { Setup } from "./setup/setup.tsx";
