/// A moment since 1970 in ISO 8601, UTC. A date library would be 3% of what a page downloads.
pub fn iso(epoch_ms: f64) -> String {
    let ms = epoch_ms as u64;
    let (mut days, time) = ((ms / 86_400_000) as u32, (ms % 86_400_000) as u32);
    let (mut year, mut month) = (1970, 1);
    while days >= days_in(year, month) && year < 9999 {
        days -= days_in(year, month);
        (year, month) = if month == 12 { (year + 1, 1) } else { (year, month + 1) };
    }
    let (hour, minute, second) = (time / 3_600_000, time / 60_000 % 60, time / 1000 % 60);
    format!("{year}-{month:02}-{:02}T{hour:02}:{minute:02}:{second:02}.{:03}Z", days + 1, time % 1000)
}

fn days_in(year: u32, month: u32) -> u32 {
    match month {
        2 => {
            28 + u32::from(year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400)))
        }
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

#[cfg(all(test, feature = "report"))]
mod tests {
    #[test]
    fn agrees_with_chrono() {
        let mut random = fastrand::Rng::with_seed(1);
        for ms in std::iter::repeat_with(|| random.i64(0..5_000_000_000_000)).take(2000) {
            let date = chrono::DateTime::from_timestamp_millis(ms).unwrap();
            assert_eq!(super::iso(ms as f64), date.to_rfc3339_opts(chrono::SecondsFormat::Millis, true));
        }
    }
}
