// The loaders of extras.ts for the script tag: each fetches a file from the folder of tabloop.js.

import type * as Extras from "./extras.ts";

// `currentScript` is set only while the script first runs.
const scriptUrl = (document.currentScript as HTMLScriptElement | null)?.src || document.baseURI;

/** Rejects if the file cannot be loaded, and names it in the console. */
function importBeside<Module>(fileName: string): Promise<Module> {
  const url = new URL(fileName, scriptUrl).href;
  return import(/* @vite-ignore */ url).catch((cause) => {
    const error = new Error(`Tabloop could not load ${url}. Copy dist/${fileName} beside tabloop.js.`, { cause });
    console.warn(error);
    throw error;
  });
}

export const loadMath: typeof Extras.loadMath = () => importBeside("tabloop.math.js");
export const loadHighlighter: typeof Extras.loadHighlighter = () => importBeside("tabloop.highlight.js");
export const loadEntities: typeof Extras.loadEntities = () => importBeside("tabloop.entities.js");
export const loadOperate: typeof Extras.loadOperate = () => importBeside("tabloop.operate.js");
export const loadWebMcp: typeof Extras.loadWebMcp = () => importBeside("tabloop.webmcp.js");
export const loadCode: typeof Extras.loadCode = () => importBeside("tabloop.code.js");
