// The verdict that the report and the site give too, from the same Rust code.
import glue from 'glue:streamgauge-overlay';
import wasm from 'wasm:streamgauge-overlay';

/** @type {unknown} */
let instance;

/**
 * Of one turn's records. The module is compiled when the first answer has ended, so that no measurement pays for it.
 * Undefined if the page's policy forbids WebAssembly.
 * @type {(records: object[]) => { tone: string, word: string, sentence: string, fix: string | null } | undefined}
 */
export function verdictOf(records) {
  try {
    instance ??= glue.initSync({ module: Uint8Array.from(atob(wasm), (character) => character.charCodeAt(0)) });
    return JSON.parse(glue.verdictOf(JSON.stringify(records)));
  } catch {
    return undefined;
  }
}
