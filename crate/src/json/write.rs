use serde::Serialize;
use serde_json::ser::Formatter;
use std::io::{Result, Write};

/// The most that a double holds exactly, in round figures.
const EXACT_BELOW: f64 = 1e15;

/// As `serde_json::to_string`, without its tables for printing floats, which would be a fifteenth of the engine.
/// Numbers keep 15 significant digits.
pub fn to_string(value: &impl Serialize) -> String {
    let mut json = Vec::new();
    let _ = value.serialize(&mut serde_json::Serializer::with_formatter(&mut json, ShortDecimals));
    String::from_utf8(json).unwrap_or_default()
}

struct ShortDecimals;

impl Formatter for ShortDecimals {
    fn write_f64<W: ?Sized + Write>(&mut self, writer: &mut W, value: f64) -> Result<()> {
        writer.write_all(decimal(value).as_bytes())
    }
}

fn decimal(value: f64) -> String {
    let size = value.abs();
    let (mut scale, mut places) = (1.0, 0);
    while (size * scale).round() / scale != size && size * scale * 10.0 < EXACT_BELOW && places < 300 {
        (scale, places) = (scale * 10.0, places + 1);
    }
    let (mut digits, mut zeros) = (size * scale, 0);
    while digits >= 1e19 {
        (digits, zeros) = (digits / 10.0, zeros + 1);
    }
    let mut text = format!("{:01$}", digits.round() as u64, places + 1) + &"0".repeat(zeros);
    text.insert(text.len() - places, '.');
    // A whole number keeps its ".0", so that a database which guesses types does not guess integers.
    if places == 0 {
        text.push('0');
    }
    if value < 0.0 {
        text.insert(0, '-');
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_back() {
        assert_eq!(
            to_string(&[0.0, -0.0, 120.0, 0.05, -3.25, 1e-7, f64::NAN]),
            "[0.0,0.0,120.0,0.05,-3.25,0.0000001,null]"
        );
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let rounded = f64::from(random.i32(..)) / 10f64.powi(random.i32(0..4));
            assert_eq!(decimal(rounded), format!("{rounded:?}"));
            let any = random.f64() * 10f64.powi(random.i32(-30..300));
            assert!((decimal(any).parse::<f64>().unwrap() / any - 1.0).abs() < 1e-13, "{any}");
        }
    }
}
