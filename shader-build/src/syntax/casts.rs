//! The casts of `NV_explicit_typecast`, such as `(float) x`.
//!
//! Only the name between the parentheses tells a cast from a group, and the grammar sees no names.
//! So the three tokens of a cast get the class of a prefix operator.

use super::classes::Class;
use crate::language::{Behavior, Extension, builtins};
use crate::preprocess::{Kind, Preprocessed};
use crate::source::names::Names;

pub(super) fn mark(source: &Preprocessed, names: &Names, classes: &mut [Class]) {
    let is_named = |extension| extension == Some(Extension::NV_explicit_typecast);
    let lines = || source.extensions.iter().filter(|line| is_named(line.extension));
    if lines().next().is_none() {
        return;
    }
    let tokens = &source.tokens;
    // A name after `buffer` is that of a block, and so perhaps the type of a reference.
    let mut is_block = vec![false; names.len()];
    for at in 1..tokens.len().saturating_sub(2) {
        let [first, name, last] = [at, at + 1, at + 2].map(|at| tokens[at]);
        if name.kind != Kind::Name {
            continue;
        }
        if first.kind == Kind::Name && names.text(first.symbol) == "buffer" {
            is_block[name.symbol.0 as usize] = true;
        }
        let is_cast = (first.kind, last.kind) == (Kind::LeftParen, Kind::RightParen)
            && !matches!(classes[at - 1], Class::Name | Class::Layout)
            && (is_block[name.symbol.0 as usize] || is_numeric(names.text(name.symbol)))
            && lines()
                .rfind(|line| line.at as usize <= at)
                .is_some_and(|line| line.behavior != Behavior::Disable);
        if is_cast {
            classes[at..=at + 2].fill(Class::Prefix);
        }
    }
}

fn is_numeric(name: &str) -> bool {
    builtins::type_named(name).is_some_and(|(ty, _)| ty.scalar().is_some())
}
