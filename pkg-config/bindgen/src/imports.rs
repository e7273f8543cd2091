use walrus::Module;

/// Gives each of wasm-bindgen's imports a short name, and returns the old and new names for the glue.
/// The old ones end in hashes, which do not compress and stand in both files.
pub fn shorten(module: &mut Module) -> Vec<(String, String)> {
    let hashed = module.imports.iter_mut().filter(|import| import.name.starts_with("__wbg_"));
    let rename = |(index, import): (usize, &mut walrus::Import)| {
        let short = format!("${index}");
        (std::mem::replace(&mut import.name, short.clone()), short)
    };
    hashed.enumerate().map(rename).collect()
}
