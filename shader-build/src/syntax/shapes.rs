//! Has the grammar recognise each shape of function or declaration once.
//!
//! An item's shape is its tokens' classes, which are all that the grammar sees. A shader repeats
//! many shapes, and its variants repeat nearly all. What the grammar makes of an item depends on no
//! other item, so the new shapes are put end to end and recognised as one shader.

use std::sync::{PoisonError, RwLock};

use super::classes::Class;
use super::grammar::{self, Mismatch, Rule};
use crate::preprocess::Preprocessed;
use crate::source::names::Names;

/// The tokens of all shapes that are kept for other shaders.
const MOST_KEPT_TOKENS: usize = 4 << 20;

/// Shapes that the grammar has accepted.
#[derive(Default)]
struct Known {
    shapes: Names,
    /// One for each character of all shapes.
    rules: Vec<Rule>,
}

/// The same as [`grammar::recognize`].
pub(super) fn recognize(source: &Preprocessed, classes: &[Class]) -> Result<Box<[Rule]>, Mismatch> {
    let input = grammar::input(classes);
    let shared = source.shared::<RwLock<Known>>();
    let mut rules = vec![Rule::unit; input.len() + 1].into_boxed_slice();
    let mut new_shapes = Names::with_capacity(32, input.len());
    let mut new_items = Vec::with_capacity(32);
    let known = shared.map(|it| it.read().unwrap_or_else(PoisonError::into_inner));
    let mut start = 0;
    while start < input.len() {
        let end = item_end(input.as_bytes(), start);
        let shape = &input[start..end];
        match known.as_ref().and_then(|known| known.rules_of(shape)) {
            Some(found) => rules[start..end].copy_from_slice(found),
            None => new_items.push((start..end, new_shapes.intern(shape))),
        }
        start = end;
    }
    drop(known);
    if new_items.is_empty() {
        return Ok(rules);
    }
    let Ok(found) = grammar::recognize_input(new_shapes.end_to_end()) else {
        return grammar::recognize_input(&input);
    };
    let mut known = shared.map(|it| it.write().unwrap_or_else(PoisonError::into_inner));
    for (item, shape) in new_items {
        let found = &found[new_shapes.range(shape)];
        rules[item].copy_from_slice(found);
        if let Some(known) = &mut known {
            known.add(new_shapes.text(shape), found);
        }
    }
    Ok(rules)
}

impl Known {
    fn rules_of(&self, shape: &str) -> Option<&[Rule]> {
        Some(&self.rules[self.shapes.range(self.shapes.find(shape)?)])
    }

    fn add(&mut self, shape: &str, rules: &[Rule]) {
        if self.rules.len() < MOST_KEPT_TOKENS {
            let symbol = self.shapes.intern(shape);
            if self.shapes.range(symbol).start == self.rules.len() {
                self.rules.extend_from_slice(rules);
            }
        }
    }
}

/// Behind the next `;` outside braces, or the `}` of a global `) {`. In a valid shader, only a
/// declaration or a function ends so.
fn item_end(input: &[u8], start: usize) -> usize {
    let mut at = start;
    let mut depth = 0;
    let mut is_function = false;
    while at < input.len() {
        at += 1;
        match input[at - 1] {
            b';' if depth == 0 => break,
            b'}' if depth == 1 && is_function => break,
            b'}' => depth -= 1,
            b'{' => {
                is_function |= depth == 0 && at > start + 1 && input[at - 2] == b')';
                depth += 1;
            }
            _ => {}
        }
    }
    at
}
