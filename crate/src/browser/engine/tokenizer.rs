use super::sys::{array, call, text};
use crate::browser::handles::once;
use crate::measurement::Counted;
use js_sys::{Array, Promise};
use wasm_bindgen::{JsCast, JsValue};

/// Asks the app's tokenizer to count both texts. `done` gets the counts or the cause, unless it never answers.
pub fn count(
    tokenizer: &JsValue,
    answer: &str,
    other: &str,
    done: impl FnOnce(Result<Counted, JsValue>) + 'static,
) {
    let ask = |text: &str| match text {
        "" => JsValue::from(0),
        _ => call(tokenizer, "count", &[&text.into()]).unwrap_or_else(|error| Promise::reject(&error).into()),
    };
    let source = text(tokenizer, "name").unwrap_or_else(|| "tokenizer".into());
    let settled = once(Box::new(move |result| {
        let number = |index| {
            let count = result.dyn_ref::<Array>()?.get(index).as_f64()?;
            (count >= 0.0).then_some(count as u32)
        };
        let counts = number(0).zip(number(1));
        done(counts.map(|(answer, other)| Counted { source, answer, other }).ok_or(result));
    }));
    let _ = call(&Promise::all(&array(&[&ask(answer), &ask(other)])), "then", &[&settled, &settled]);
}
