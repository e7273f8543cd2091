//! `bindgen MODULE.wasm DIR` writes `DIR/glue.js` and `DIR/glue_bg.wasm`.
//! As a workspace member it always matches the wasm-bindgen in Cargo.lock, which an installed CLI would not.

use anyhow::bail;
use wasm_bindgen_cli_support::Bindgen;

fn main() -> anyhow::Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [module, directory] = arguments.as_slice() else { bail!("usage: bindgen MODULE.wasm DIR") };
    Bindgen::new()
        .input_path(module)
        .out_name("glue")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_producers_section(true)
        .generate(directory)
}
