//! Recognises a shader that has a syntax error, item by item, so that the rest can be checked.
//!
//! A valid shader never comes here. An item that the grammar refuses is reported, and becomes a
//! [`Gap`] that the tree builder steps over. If it is a function whose prototype is sound, only its
//! body does. To find more errors in one item, the faulty statement is blanked out with `;`s and
//! the item is tried again.

use std::ops::Range;

use super::classes::Class;
use super::errors::Explainer;
use super::grammar::{self, Mismatch, Rule};
use super::{has_error, items, nesting};
use crate::preprocess::{Kind, Preprocessed};
use crate::source::diagnostic::Report;
use crate::source::limits;
use crate::source::names::Names;

/// Each further error in an item costs a parse of the item. All of them may read so many tokens.
const MOST_REPARSED_TOKENS: usize = 1_000_000;

pub(super) struct Recognized {
    /// The rule that starts at each token outside the gaps.
    pub rules: Box<[Rule]>,
    /// In order. Each starts where an item could.
    pub gaps: Vec<Gap>,
}

/// Tokens that no tree can be built of.
pub(super) struct Gap {
    pub tokens: Range<usize>,
    /// False for a function's body, whose names are all local.
    pub may_declare: bool,
}

struct Recovery<'a> {
    explainer: Explainer<'a>,
    classes: &'a [Class],
    /// The nesting that the stack has room for.
    depth: usize,
    /// Whether each token has been reported as one that no rule could take.
    is_reported: Vec<bool>,
    reports: &'a mut Vec<Report>,
    errors: usize,
    reparsed_tokens: usize,
    recognized: Recognized,
    /// The `{` of each function body that is a gap.
    lost_bodies: Vec<usize>,
}

/// `first` is where the grammar refused the whole shader, unless the errors in `reports` are all.
/// In `classes`, the `{` of each body that is lost becomes the `;` of a prototype.
pub(super) fn recognize(
    source: &Preprocessed,
    names: &Names,
    classes: &mut [Class],
    depth: usize,
    first: Option<Mismatch>,
    reports: &mut Vec<Report>,
) -> Recognized {
    let end = classes.len() - 1;
    let mut recovery = Recovery {
        explainer: Explainer { source, names, classes },
        classes,
        depth,
        is_reported: reported_tokens(source, names, reports),
        errors: reports.iter().filter(|report| report.is_error).count(),
        reports,
        reparsed_tokens: 0,
        recognized: Recognized { rules: vec![Rule::unit; end + 1].into(), gaps: Vec::new() },
        lost_bodies: Vec::new(),
    };
    for item in items::split(&classes[..end]) {
        if recovery.errors > limits::DIAGNOSTICS {
            recovery.recognized.gaps.push(Gap { tokens: item.start..end, may_declare: false });
            break;
        }
        recovery.item(item);
    }
    let Recovery { explainer, recognized, lost_bodies, reports, .. } = recovery;
    if let Some(first) = first.filter(|_| !has_error(reports)) {
        reports.push(explainer.explain(0..end, &first));
    }
    for brace in lost_bodies {
        classes[brace] = Class::Semicolon;
    }
    recognized
}

/// A keyword that lacks its extension is reported only once, so a word counts wherever it stands.
fn reported_tokens(source: &Preprocessed, names: &Names, reports: &[Report]) -> Vec<bool> {
    let mut is_reported_word = vec![false; names.len()];
    for report in reports.iter().filter(|report| report.is_error) {
        let token = source.tokens[report.span.start as usize];
        if token.kind == Kind::Name {
            is_reported_word[token.symbol.0 as usize] = true;
        }
    }
    let tokens = source.tokens.iter();
    tokens
        .map(|token| match token.kind {
            Kind::Name => is_reported_word[token.symbol.0 as usize],
            kind => kind.is_stray(),
        })
        .collect()
}

impl Recovery<'_> {
    fn item(&mut self, item: Range<usize>) {
        if self.is_reported[item.clone()].contains(&true) {
            return self.give_up(item);
        }
        let mismatch = match self.parse(&self.classes[item.clone()]) {
            Some(Ok(rules)) => return self.keep(item.start, &rules),
            Some(Err(mismatch)) => mismatch,
            None => return self.give_up(item),
        };
        if let Some((start, rules)) = self.function_at_end(item.clone(), &mismatch) {
            self.item(item.start..start);
            return self.keep(start, &rules);
        }
        if !self.continues_last_gap(item.clone()) {
            self.report_all(item.clone(), mismatch);
        }
        self.give_up(item);
    }

    /// `None` if the tokens nest more deeply on their own than they did among the others.
    fn parse(&self, classes: &[Class]) -> Option<Result<Box<[Rule]>, Mismatch>> {
        let fits = nesting::of_tokens(classes).is_ok_and(|depth| depth <= self.depth);
        fits.then(|| grammar::recognize(classes))
    }

    /// Takes the result of parsing the tokens from `start` on.
    fn keep(&mut self, start: usize, rules: &[Rule]) {
        self.recognized.rules[start..start + rules.len()].copy_from_slice(rules);
    }

    /// A declaration that lacks its `;` runs on to the end of the next function. Finds where such a
    /// function starts, if it has a line of its own and is sound, and gives its rules.
    fn function_at_end(
        &self,
        item: Range<usize>,
        mismatch: &Mismatch,
    ) -> Option<(usize, Box<[Rule]>)> {
        let classes = &self.classes[item.clone()];
        let opens_body =
            |&at: &usize| classes[at..].starts_with(&[Class::RightParen, Class::LeftBrace]);
        let header_end = (mismatch.at..classes.len()).find(opens_body)?;
        let paren = classes[..header_end].iter().rposition(|&class| class == Class::LeftParen)?;
        let result_type = item.start + paren.checked_sub(2)?;
        let start = (item.start + 1..=result_type).rfind(|&at| self.explainer.starts_line(at))?;
        let rules = self.parse(&self.classes[start..item.end])?.ok()?;
        (rules[0] == Rule::function).then_some((start, rules))
    }

    /// Whether a `;` between parentheses has cut one faulty declaration in two.
    fn continues_last_gap(&self, item: Range<usize>) -> bool {
        let last = self.recognized.gaps.last();
        last.is_some_and(|gap| gap.may_declare && gap.tokens.end == item.start)
            && items::open_parens(&self.classes[item]) < 0
    }

    /// Reports `mismatch`, and then what else turns up when its statement is blanked out.
    fn report_all(&mut self, item: Range<usize>, mut mismatch: Mismatch) {
        let original = &self.classes[item.clone()];
        let mut blanked = original.to_vec();
        let can_go_on = items::braces_pair_up(original);
        loop {
            self.reports.push(self.explainer.explain(item.clone(), &mismatch));
            self.errors += 1;
            let Some(statement) = items::statement_around(original, mismatch.at) else { return };
            self.reparsed_tokens += original.len();
            if !can_go_on
                || self.reparsed_tokens > MOST_REPARSED_TOKENS
                || self.errors > limits::DIAGNOSTICS
            {
                return;
            }
            blanked[statement.clone()].fill(Class::Semicolon);
            let Some(Err(next)) = self.parse(&blanked) else { return };
            // These mismatches are the doing of the blanks.
            let is_at_blanks = next.at <= statement.end || statement.start == 0;
            let lost_paren = items::open_parens(&original[statement]) > 0
                && original.get(next.at) == Some(&Class::RightParen);
            if is_at_blanks || lost_paren {
                return;
            }
            mismatch = next;
        }
    }

    /// Makes a gap of the item, but for its prototype if that is sound.
    fn give_up(&mut self, item: Range<usize>) {
        let gap = match self.sound_prototype(item.clone()) {
            Some((brace, rules)) => {
                self.keep(item.start, &rules);
                self.lost_bodies.push(brace);
                // With a brace too many or too few, nobody knows where the body ends.
                let may_declare = !items::braces_pair_up(&self.classes[item.clone()]);
                Gap { tokens: brace + 1..item.end, may_declare }
            }
            None => Gap { tokens: item, may_declare: true },
        };
        self.recognized.gaps.push(gap);
    }

    /// The `{` of the function's body, and the rules of what stands before it.
    fn sound_prototype(&self, item: Range<usize>) -> Option<(usize, Box<[Rule]>)> {
        let classes = &self.classes[item.clone()];
        let brace = classes.iter().position(|&class| class == Class::LeftBrace)?;
        let prototype = &classes[..brace];
        if prototype.contains(&Class::Semicolon)
            || self.is_reported[item.clone()][..brace].contains(&true)
        {
            return None;
        }
        let rules = self.parse(&[prototype, &[Class::Semicolon]].concat())?.ok()?;
        (rules[0] == Rule::function).then_some((item.start + brace, rules))
    }
}
