//! Runs the grammar of `glsl.pest`.

use pest::error::{ErrorVariant, InputLocation};
use pest::{ParseResult, Parser, ParserState, Token};

use super::classes::Class;
pub(super) use generated::Rule;

#[expect(dead_code, reason = "pest also generates a list of all rules")]
mod generated {
    use super::sequence_from;

    pub(super) struct Glsl;

    // Included, not declared as a module, to keep it from rustfmt, which does not finish on it.
    include!("parser.rs");
}

type State<'i> = Box<ParserState<'i, Rule>>;

/// A sequence that can start only with the characters whose bits `first` has.
#[inline(always)]
fn sequence_from<'i>(
    state: State<'i>,
    first: u128,
    sequence: impl FnOnce(State<'i>) -> ParseResult<State<'i>>,
) -> ParseResult<State<'i>> {
    if is_next(&state, first) { state.sequence(sequence) } else { Err(state) }
}

#[inline]
fn is_next(state: &ParserState<'_, Rule>, characters: u128) -> bool {
    let position = state.position();
    let input = position.span(position).get_input().as_bytes();
    let at = position.pos();
    at < input.len() && characters >> input[at] & 1 == 1
}

/// Where the grammar could go no further, and the rules that it tried there.
pub(super) struct Mismatch {
    pub at: usize,
    pub tried: Vec<Rule>,
}

/// For each token, and for the end, the outermost rule that starts there, or else `Rule::unit`.
pub(super) fn recognize(classes: &[Class]) -> Result<Box<[Rule]>, Mismatch> {
    recognize_input(&input(classes))
}

pub(super) fn recognize_input(input: &str) -> Result<Box<[Rule]>, Mismatch> {
    let pairs = generated::Glsl::parse(Rule::unit, input).map_err(|error| {
        let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
        match error.variant {
            ErrorVariant::ParsingError { positives, .. } => Mismatch { at, tried: positives },
            ErrorVariant::CustomError { .. } => Mismatch { at, tried: Vec::new() },
        }
    })?;
    let mut rules = vec![Rule::unit; input.len() + 1].into_boxed_slice();
    for token in pairs.tokens() {
        if let Token::Start { rule, pos } = token
            && let slot @ Rule::unit = &mut rules[pos.pos()]
        {
            *slot = rule;
        }
    }
    Ok(rules)
}

/// One character for each class.
pub(super) fn input(classes: &[Class]) -> String {
    let mut bytes = vec![0; classes.len()].into_boxed_slice();
    let mut at = 0;
    while at < classes.len() {
        bytes[at] = classes[at] as u8;
        at += 1;
    }
    String::from_utf8(bytes.into()).expect("classes are ASCII")
}
