//! Figures as people read them.

/// Stands for what was not measured.
pub const NONE: &str = "–";

pub fn count(value: impl Into<f64>) -> String {
    let digits = format!("{:.0}", value.into());
    let mut grouped = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index) % 3 == 0 && !grouped.ends_with('-') {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(number as f64), if number == 1 { "" } else { "s" })
}

pub fn rate(value: f64) -> String {
    if value < 99.95 { format!("{value:.1}") } else { count(value) }
}

pub fn duration(ms: f64) -> String {
    match ms {
        ..999.5 => format!("{ms:.0} ms"),
        ..9995.0 => format!("{:.2} s", ms / 1000.0),
        ..120_000.0 => format!("{:.1} s", ms / 1000.0),
        _ => format!("{} min", rate(ms / 60_000.0)),
    }
}

pub fn or_none(value: Option<f64>, format: fn(f64) -> String) -> String {
    value.map_or_else(|| NONE.into(), format)
}

pub fn percent(share: f64) -> String {
    format!("{:.2}%", share.clamp(0.0, 1.0) * 100.0)
}

/// A record's `started_at` on the local clock, or as it is if it is no date.
pub fn moment(iso: &str) -> String {
    let date = js_sys::Date::new(&iso.into());
    if date.get_time().is_nan() {
        return iso.to_owned();
    }
    let (month, day) = (date.get_month() + 1, date.get_date());
    format!("{month:02}-{day:02} {:02}:{:02}:{:02}", date.get_hours(), date.get_minutes(), date.get_seconds())
}
