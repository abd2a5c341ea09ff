export { localEmbedder } from "tabloop/local";
