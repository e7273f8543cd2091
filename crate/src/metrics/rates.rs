use super::Series;

/// Below this, the clock's grain and the scheduler decide a rate more than the model does.
pub const SHORTEST_WINDOW_MS: f64 = 50.0;

/// Why a rate is null.
pub type Unavailable = &'static str;
pub type Rate = Result<f64, Unavailable>;

pub fn per_second(amount: f64, window_ms: f64) -> Rate {
    if window_ms < SHORTEST_WINDOW_MS {
        return Err("its window is under 50 ms");
    }
    Ok(amount * 1000.0 / window_ms)
}

/// Units a second from the first update to the last. The first update's text came before
/// the window opened, so it is left out.
pub fn text_rate(series: Series, units_per_char: f64) -> Rate {
    let [first, .., last] = series.points else { return Err("the text came in one burst") };
    per_second(f64::from(last.1 - first.1) * units_per_char, series.gaps().iter().sum())
}
