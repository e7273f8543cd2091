//! Prints the TypeScript declarations of the crate's data types, and of every type that they use.
//! With the argument `capture` they are what the page and the engine say to each other, against which the hooks are checked.

use std::collections::BTreeMap;
use streamgauge::{About, Delta, GaugeRecord};
use ts_rs::{Config, TS, TypeVisitor};

#[derive(Default)]
struct Declarations(BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let config = Config::default();
        if T::output_path().is_some() && !self.0.contains_key(&T::ident(&config)) {
            let docs = T::docs().unwrap_or_default();
            self.0.insert(T::ident(&config), format!("{docs}export {}", T::decl(&config)));
            T::visit_dependencies(self);
        }
    }
}

fn main() {
    let mut declarations = Declarations::default();
    if std::env::args().nth(1).as_deref() == Some("capture") {
        declarations.visit::<streamgauge::capture::Input>();
        declarations.visit::<streamgauge::capture::Setup>();
        declarations.visit::<streamgauge::engine::Reply>();
    } else {
        declarations.visit::<GaugeRecord>();
        declarations.visit::<About>();
        declarations.visit::<Delta>();
        declarations.visit::<streamgauge::report::Group>();
        declarations.visit::<streamgauge::report::Comparison>();
    }
    println!("// Generated from the Rust source.");
    for declaration in declarations.0.values() {
        println!("\n{declaration}");
    }
}
