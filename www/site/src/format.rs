//! Figures as people read them.

pub use streamgauge::report::text::{count, duration};

/// Stands for what was not measured.
pub const NONE: &str = "–";

pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(number as f64), if number == 1 { "" } else { "s" })
}

pub fn rate(value: f64) -> String {
    if value < 0.995 { format!("{value:.2}") } else { streamgauge::report::text::rate(value) }
}

pub fn or_none(value: Option<f64>, format: fn(f64) -> String) -> String {
    value.map_or_else(|| NONE.into(), format)
}

pub fn percent(share: f64) -> String {
    format!("{:.2}%", share.clamp(0.0, 1.0) * 100.0)
}

/// Milliseconds since 1970 on the local clock, with the year if it is not this one.
pub fn moment(ms: f64) -> String {
    let date = js_sys::Date::new(&ms.into());
    let year = Some(date.get_full_year()).filter(|&year| year != js_sys::Date::new_0().get_full_year());
    let (year, month, day) =
        (year.map(|year| format!("{year}-")).unwrap_or_default(), date.get_month() + 1, date.get_date());
    format!(
        "{year}{month:02}-{day:02} {:02}:{:02}:{:02}",
        date.get_hours(),
        date.get_minutes(),
        date.get_seconds()
    )
}
