//! A value that fits a JSON Schema, for a tool's arguments or a structured answer. Patterns are not followed.

use serde_json::{Map, Value, json};

/// A schema may refer to itself, so the number of values made for it is limited, as is their depth.
const MAX_VALUES: usize = 10_000;
const MAX_DEPTH: usize = 24;
const MAX_STRING_LENGTH: usize = 1000;

/// Free text is `phrase`. Only required properties are given, or all if none is required.
pub fn object_for(schema: &Value, phrase: &str) -> Value {
    let value = Maker { root: schema, phrase, budget: MAX_VALUES }.value(schema, 0);
    if value.is_object() { value } else { json!({}) }
}

struct Maker<'a> {
    root: &'a Value,
    phrase: &'a str,
    budget: usize,
}

impl Maker<'_> {
    fn value(&mut self, schema: &Value, depth: usize) -> Value {
        if depth > MAX_DEPTH || self.budget == 0 {
            return Value::Null;
        }
        self.budget -= 1;
        let given = [&schema["const"], &schema["enum"][0], &schema["default"], &schema["examples"][0]];
        if let Some(given) = given.into_iter().find(|given| !given.is_null()) {
            return given.clone();
        }
        let target = schema["$ref"].as_str().and_then(|path| self.root.pointer(path.strip_prefix('#')?));
        let branch = ["anyOf", "oneOf", "allOf"].iter().find_map(|name| schema[name].get(0));
        if let Some(inner) = target.or(branch) {
            return self.value(inner, depth + 1);
        }
        let implied = if schema["properties"].is_object() { "object" } else { "string" };
        match schema["type"].as_str().or(schema["type"][0].as_str()).unwrap_or(implied) {
            "object" => self.object(schema, depth),
            "array" => {
                let count =
                    schema["minItems"].as_u64().unwrap_or(u64::from(depth < 3)).min(self.budget as u64);
                (0..count).map(|_| self.value(&schema["items"], depth + 1)).collect()
            }
            "integer" => (number(schema).ceil() as i64).into(),
            "number" => number(schema).into(),
            "boolean" => true.into(),
            "null" => Value::Null,
            _ => self.string(schema).into(),
        }
    }

    fn object(&mut self, schema: &Value, depth: usize) -> Value {
        let required = schema["required"].as_array();
        let wanted =
            |name: &str| required.map_or(depth == 0, |names| names.iter().any(|given| given == name));
        let properties = schema["properties"].as_object().into_iter().flatten();
        let made = properties
            .filter(|(name, _)| wanted(name))
            .map(|(name, property)| (name.clone(), self.value(property, depth + 1)));
        made.collect::<Map<_, _>>().into()
    }

    fn string(&self, schema: &Value) -> String {
        let text = match schema["format"].as_str() {
            Some("date") => "2000-01-01",
            Some("date-time") => "2000-01-01T00:00:00Z",
            Some("email") => "reader@example.com",
            Some("uri" | "url") => "https://example.com/",
            Some("uuid") => "00000000-0000-4000-8000-000000000000",
            _ => self.phrase,
        };
        let limit =
            |name: &str| schema[name].as_u64().map(|length| length.min(MAX_STRING_LENGTH as u64) as usize);
        let length =
            text.len().max(limit("minLength").unwrap_or(0)).min(limit("maxLength").unwrap_or(usize::MAX));
        text.chars().cycle().take(length).collect()
    }
}

/// 1, or the nearest number that the schema allows.
fn number(schema: &Value) -> f64 {
    let (above, below) = (schema["exclusiveMinimum"].as_f64(), schema["exclusiveMaximum"].as_f64());
    let least = schema["minimum"].as_f64().or(above).unwrap_or(f64::MIN);
    let most = schema["maximum"].as_f64().or(below).unwrap_or(f64::MAX);
    let margin = ((most - least) / 2.0).min(1.0);
    1.0_f64.max(least + above.map_or(0.0, |_| margin)).min(most - below.map_or(0.0, |_| margin))
}
