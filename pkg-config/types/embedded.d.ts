// Modules that the build supplies: see `embed` in pkg-config/build/wasm.js.

declare module 'glue:*' {
  const glue: any;
  export default glue;
}
declare module 'wasm:*' {
  const base64: string;
  export default base64;
}
declare module 'wasm-gzip:*' {
  const base64: string;
  export default base64;
}

/** The bundled script of a Worker. */
declare const WORKER_SOURCE: string;
