//! Prints the table, in Markdown.

pub const HEAD: &str = "| What | Ours | Against | Ratio |\n|---|---|---|---|";

#[derive(Clone, Copy)]
pub enum Unit {
    Seconds,
    Bytes,
}

/// A row that says how many times as fast the first time is.
pub fn speed(what: &str, [ours, other]: [f64; 2]) {
    row(what, Unit::Seconds, [ours, other], &format!("{:.2} times as fast", other / ours));
}

/// A row that says what multiple of the second figure the first is.
pub fn share(what: &str, unit: Unit, [ours, other]: [f64; 2]) {
    row(what, unit, [ours, other], &format!("{:.3} times as much", ours / other));
}

fn row(what: &str, unit: Unit, figures: [f64; 2], ratio: &str) {
    let [ours, other] = figures.map(|value| match unit {
        Unit::Seconds if value >= 10.0 => format!("{value:.1} s"),
        Unit::Seconds => format!("{:.1} ms", value * 1e3),
        Unit::Bytes => format!("{:.0} kB", value / 1e3),
    });
    println!("| {what} | {ours} | {other} | {ratio} |");
}
