// What is large and optional, loaded on first use. The site's bundler splits each off into a file of its own.
// The script tag has no bundler, so its build replaces this module with extras-beside.ts.

export const loadMath = () => import("./markdown/typeset.ts");
export const loadHighlighter = () => import("./markdown/highlight.ts");
export const loadEntities = () => import("./markdown/entities.ts");
export const loadOperate = () => import("tabloop/operate");
export const loadWebMcp = () => import("tabloop/webmcp");
export const loadCode = () => import("tabloop/code");
