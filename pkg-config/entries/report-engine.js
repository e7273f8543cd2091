import glue from 'glue:streamgauge-report';
import wasm from 'wasm:streamgauge-report';

let instantiated = false;

/** The report's Wasm module. Its functions are synchronous, so it is compiled synchronously, on first use. */
export function engine() {
  if (!instantiated) {
    const binary = atob(wasm);
    const bytes = new Uint8Array(binary.length);
    for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
    glue.initSync({ module: bytes });
    instantiated = true;
  }
  return glue;
}
