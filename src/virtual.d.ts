/** The bundled worker, as text. See `vite.config.ts`. */
declare module "virtual:worker" {
  const source: string;
  export default source;
}

declare module "*.css?inline" {
  const css: string;
  export default css;
}
