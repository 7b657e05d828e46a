//! "Did you mean".

/// A longer name gets no suggestion, since comparing costs the product of the lengths.
const LONGEST_NAME: usize = 256;

/// The first of the closest candidates, if a typing mistake can explain the difference from `name`.
pub(crate) fn nearest<'a>(
    name: &str,
    candidates: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    let mut best = None;
    // A change of letter case alone always counts; beyond that, one edit for every three
    // characters.
    let mut bound = name.len() / 3 + 1;
    for candidate in candidates {
        if candidate != name
            && name.len() <= LONGEST_NAME
            && candidate.len().abs_diff(name.len()) < bound
        {
            let distance = distance(name.as_bytes(), candidate.as_bytes());
            if distance < bound {
                best = Some(candidate);
                bound = distance;
            }
        }
    }
    best
}

/// The fewest insertions, deletions, replacements and swaps of neighbours from `a` to `b`, ignoring
/// letter case.
fn distance(a: &[u8], b: &[u8]) -> usize {
    let same = |i: usize, j: usize| a[i - 1].eq_ignore_ascii_case(&b[j - 1]);
    let mut row: Vec<usize> = (0..=b.len()).collect();
    let (mut above, mut two_above) = (row.clone(), row.clone());
    for i in 1..=a.len() {
        std::mem::swap(&mut two_above, &mut above);
        std::mem::swap(&mut above, &mut row);
        row[0] = i;
        for j in 1..=b.len() {
            row[j] =
                (above[j - 1] + usize::from(!same(i, j))).min(above[j] + 1).min(row[j - 1] + 1);
            if i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j) {
                row[j] = row[j].min(two_above[j - 2] + 1);
            }
        }
    }
    row[b.len()]
}

#[cfg(test)]
mod tests {
    #[test]
    fn suggests_only_near_names() {
        let nearest =
            |name| super::nearest(name, ["normal", "normalize", "uv", "color"].into_iter());
        assert_eq!(nearest("nromal"), Some("normal"));
        assert_eq!(nearest("normalise"), Some("normalize"));
        assert_eq!(nearest("UV"), Some("uv"));
        assert_eq!(nearest("u"), None);
        assert_eq!(nearest("tangent"), None);
    }
}
