//! Points as they are reported: to two decimal places, in parts that add up.

/// Points to two decimal places.
pub fn rounded(points: f64) -> f64 {
    // Adding zero turns the -0.0 of an empty sum into 0.
    (points * 100.0).round() / 100.0 + 0.0
}

/// A check's points, to six decimal places.
pub fn tidy(points: f64) -> f64 {
    (points * 1e6).round() / 1e6 + 0.0
}

/// `points` out of `from`, as points out of `to`.
pub fn scaled(points: f64, from: f64, to: f64) -> f64 {
    rounded(points * to / from)
}

/// Rounds each of `parts` to two decimal places so that they add up to `whole`, which is their sum
/// as it is reported. The parts that rounding changes most give way, and a zero stays a zero.
pub fn apportion(parts: &[f64], whole: f64) -> Vec<f64> {
    let mut hundredths: Vec<f64> = parts.iter().map(|part| (part * 100.0).round()).collect();
    let missing = (whole * 100.0).round() - hundredths.iter().sum::<f64>();
    let step = missing.signum();
    let lag = |index: usize| step * (parts[index] * 100.0 - hundredths[index]);
    let mut movable: Vec<usize> = (0..parts.len()).filter(|&it| parts[it] != 0.0).collect();
    movable.sort_by(|&a, &b| lag(b).total_cmp(&lag(a)));
    for &index in movable.iter().cycle().take(missing.abs() as usize) {
        hundredths[index] += step;
    }
    hundredths.iter().map(|part| part / 100.0 + 0.0).collect()
}
