//! `bindgen MODULE.wasm DIR` writes `DIR/glue.js` and `DIR/glue_bg.wasm`.
//! As a workspace member it always matches the wasm-bindgen in Cargo.lock, which an installed CLI would not.

mod imports;

use anyhow::bail;
use std::fs;
use std::path::Path;
use wasm_bindgen_cli_support::Bindgen;

fn main() -> anyhow::Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [module, directory] = arguments.as_slice() else { bail!("usage: bindgen MODULE.wasm DIR") };
    let mut output = Bindgen::new()
        .input_path(module)
        .out_name("glue")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_producers_section(true)
        .generate_output()?;
    let renames = imports::shorten(output.wasm_mut());
    output.emit(directory)?;

    let path = Path::new(directory).join("glue.js");
    let glue = renames.iter().fold(fs::read_to_string(&path)?, |glue, (old, new)| glue.replace(old, new));
    Ok(fs::write(path, glue)?)
}
