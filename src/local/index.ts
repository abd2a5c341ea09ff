export { type DownloadProgress, type LocalModel, type LocalModelOptions, localModel } from "./local-model.ts";
