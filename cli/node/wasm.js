// The Rust side of the command: cli/wasm.
import glue from 'glue:streamgauge-command';
import wasm from 'wasm:streamgauge-command';

glue.initSync({ module: Buffer.from(wasm, 'base64') });

export default glue;
