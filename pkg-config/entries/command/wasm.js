// The Rust side of the command: pkg-config/command.
import glue from 'glue:streamgauge-command';
import wasm from 'wasm:streamgauge-command';

glue.initSync({ module: Buffer.from(wasm, 'base64') });

export default glue;
