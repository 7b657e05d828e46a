//! Prints the table, in Markdown.

pub const HEAD: &str = "| What | Ours | Against | Ratio | Target | |\n|---|---|---|---|---|---|";

#[derive(Clone, Copy)]
pub enum Unit {
    Seconds,
    Bytes,
}

pub enum Goal {
    /// At least this many times as fast.
    Faster(f64),
    /// At most this multiple of the other figure.
    AtMost(f64),
    None,
}

pub fn report(what: &str, unit: Unit, [ours, other]: [f64; 2], goal: Goal) {
    let show = |value: f64| match unit {
        Unit::Seconds if value >= 10.0 => format!("{value:.1} s"),
        Unit::Seconds => format!("{:.1} ms", value * 1e3),
        Unit::Bytes => format!("{:.0} kB", value / 1e3),
    };
    let verdict = |met: bool| if met { "met" } else { "MISSED" };
    let speed = other / ours;
    let share = ours / other;
    let judged = match goal {
        Goal::Faster(least) => {
            format!("{speed:.2} times as fast | at least {least} | {}", verdict(speed >= least))
        }
        Goal::AtMost(most) => {
            format!("{share:.3} times as much | at most {most} | {}", verdict(share <= most))
        }
        Goal::None => format!("{share:.2} times as much | |"),
    };
    println!("| {what} | {} | {} | {judged} |", show(ours), show(other));
}
