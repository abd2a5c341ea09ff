export { type ScriptedModel, type ScriptedStep, scriptedModel } from "./scripted-model.ts";
