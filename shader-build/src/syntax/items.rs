//! Where functions and global declarations start and end, judged by punctuation alone, for tokens
//! that the grammar has refused.

use std::ops::Range;

use super::classes::Class;

/// Splits tokens into items.
///
/// An item ends with a `;` outside braces, or with the `}` of a function. If the braces do not pair
/// up, the tokens are first cut before each function definition, which no other construct looks
/// like. A piece in which they still do not pair up is left as one item.
pub(super) fn split(classes: &[Class]) -> Vec<Range<usize>> {
    let mut cuts = vec![0];
    if !braces_pair_up(classes) {
        cuts.extend((0..classes.len()).filter_map(|at| function_with_body_at(classes, at)));
    }
    cuts.push(classes.len());
    cuts.dedup();
    let mut items = Vec::new();
    for cut in cuts.windows(2) {
        let piece = cut[0]..cut[1];
        if braces_pair_up(&classes[piece.clone()]) {
            split_paired(classes, piece, &mut items);
        } else {
            items.push(piece);
        }
    }
    items
}

fn split_paired(classes: &[Class], piece: Range<usize>, items: &mut Vec<Range<usize>>) {
    let mut start = piece.start;
    let mut depth = 0;
    let mut in_function = false;
    for at in piece.clone() {
        let class = classes[at];
        if class == Class::LeftBrace && depth == 0 {
            in_function = opens_body(&classes[start..at]);
        }
        depth += depth_change(class, Class::LeftBrace, Class::RightBrace);
        if depth == 0 && (class == Class::Semicolon || class == Class::RightBrace && in_function) {
            items.push(start..at + 1);
            start = at + 1;
        }
    }
    if start < piece.end {
        items.push(start..piece.end);
    }
}

/// Whether a global `{` after these tokens opens a function's body, and not members or a list.
fn opens_body(before: &[Class]) -> bool {
    match before {
        [.., Class::Name | Class::Struct | Class::Assign] => false,
        [.., Class::RightParen] => true,
        _ => before.windows(2).any(|pair| pair == [Class::Name, Class::LeftParen]),
    }
}

/// Where the function starts, if the token `at` is the `{` of a well-formed definition.
fn function_with_body_at(classes: &[Class], at: usize) -> Option<usize> {
    use Class::{Greater, LeftBrace, LeftParen, Name, RightBracket, RightParen};
    if !matches!(classes[..=at], [.., RightParen | RightBracket, LeftBrace]) {
        return None;
    }
    let start = statement_start(classes, at);
    let header = &classes[start..at];
    let first_paren = header.iter().position(|&class| class == LeftParen)?;
    // In `if (a > f(b)) {` and `for (..; a > f(b); ..) {`, a call only looks like a declarator.
    let declares = matches!(header[..first_paren], [.., Name | RightBracket | Greater, Name]);
    (declares && open_parens(header) == 0).then_some(start)
}

pub(super) fn braces_pair_up(classes: &[Class]) -> bool {
    let end_depth = classes.iter().try_fold(0, |depth, &class| {
        Some(depth + depth_change(class, Class::LeftBrace, Class::RightBrace)).filter(|&it| it >= 0)
    });
    end_depth == Some(0)
}

/// How many parentheses the tokens leave open. Negative if they close more than they open.
pub(super) fn open_parens(classes: &[Class]) -> isize {
    classes.iter().map(|&class| depth_change(class, Class::LeftParen, Class::RightParen)).sum()
}

fn depth_change(class: Class, open: Class, close: Class) -> isize {
    isize::from(class == open) - isize::from(class == close)
}

fn is_boundary(class: &Class) -> bool {
    matches!(class, Class::Semicolon | Class::LeftBrace | Class::RightBrace)
}

fn statement_start(classes: &[Class], at: usize) -> usize {
    classes[..at].iter().rposition(is_boundary).map_or(0, |boundary| boundary + 1)
}

/// The tokens of the statement at `at`, if it is a simple one that ends with `;`.
pub(super) fn statement_around(classes: &[Class], at: usize) -> Option<Range<usize>> {
    let start = statement_start(classes, at);
    let end = at + classes[at..].iter().position(is_boundary)?;
    let has_loop = classes[start..end].iter().any(|class| matches!(class, Class::For | Class::Do));
    (classes[end] == Class::Semicolon && !has_loop).then_some(start..end + 1)
}
