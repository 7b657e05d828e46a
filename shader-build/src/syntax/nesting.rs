//! How deeply a shader nests. The grammar and every later phase recurse, so this is found out
//! before they run, and without recursion.
//!
//! One pass over the tokens keeps a stack of the constructs that are open. A bracket is ended by
//! its partner. An `if` or a loop has no closing token of its own, and ends with the `;` or `}` of
//! its body, so one such token can end many of them. Chains of operators nest without brackets, and
//! are measured afterwards, in the tree.

use super::ast::{BaseType, Expr, ExprId, ExprKind};
use super::classes::Class;
use crate::source::diagnostic::{Report, Span};
use crate::source::limits;

/// A construct that has begun and not ended.
#[derive(Clone, Copy)]
enum Open {
    /// A parenthesis, a square bracket, or the brace of a list or of members.
    Bracket,
    /// The brace of a compound statement.
    Block,
    /// A `?` before its `:`.
    Question,
    /// An `if` before its last `else`.
    If,
    Do,
    /// A loop or an `else` before the end of its statement.
    Body,
}

/// The most brackets and statements that are open at once. For tokens that do not parse, it is at
/// least as many as the grammar enters before it fails.
pub(super) fn of_tokens(classes: &[Class]) -> Result<usize, Report> {
    let mut open = Vec::with_capacity(16);
    let mut deepest = 0;
    let mut at = 0;
    while at < classes.len() {
        let previous = if at > 0 { classes[at - 1] } else { Class::End };
        let opened = match classes[at] {
            Class::LeftParen | Class::LeftBracket => Some(Open::Bracket),
            Class::LeftBrace => Some(brace(previous, open.last())),
            Class::Question => Some(Open::Question),
            Class::If if !matches!(previous, Class::Else) => Some(Open::If),
            Class::Do => Some(Open::Do),
            Class::For | Class::While => Some(Open::Body),
            Class::RightParen
            | Class::RightBracket
            | Class::RightBrace
            | Class::Colon
            | Class::Semicolon => {
                close(&mut open, &classes[at..]);
                None
            }
            _ => None,
        };
        if let Some(opened) = opened {
            open.push(opened);
            if open.len() > deepest {
                deepest = open.len();
                if deepest > limits::NESTING {
                    return Err(too_deep(Span::token(at as u32), "brackets and statements are"));
                }
            }
        }
        at += 1;
    }
    Ok(deepest)
}

fn brace(previous: Class, innermost: Option<&Open>) -> Open {
    match (previous, innermost) {
        (Class::Assign | Class::Name | Class::Struct, _) | (_, Some(Open::Bracket)) => {
            Open::Bracket
        }
        _ => Open::Block,
    }
}

/// Pops the constructs that the first token of `classes` ends.
fn close(open: &mut Vec<Open>, classes: &[Class]) {
    let ends_statement = match (classes[0], open.last()) {
        (Class::Colon, Some(Open::Question)) | (Class::RightParen | Class::RightBracket, _) => {
            open.pop();
            false
        }
        (Class::RightBrace, _) => matches!(open.pop(), Some(Open::Block)),
        _ => true,
    };
    while ends_statement
        && let Some(innermost @ (Open::If | Open::Do | Open::Body)) = open.last_mut()
    {
        match (*innermost, classes) {
            (Open::If, [_, Class::Else, Class::If, ..]) => return,
            (Open::If, [_, Class::Else, ..]) => return *innermost = Open::Body,
            _ => {}
        }
        // The `while` after a `do` counts as a loop, and its `;` carries on from here.
        if let Some(Open::Do) = open.pop() {
            return;
        }
    }
}

/// The height of the tallest expression. Operands come before the expressions that use them.
pub(super) fn of_expressions(exprs: &[Expr]) -> Result<usize, Report> {
    let mut heights = vec![0; exprs.len()].into_boxed_slice();
    let mut tallest = 0;
    let mut at = 0;
    while at < exprs.len() {
        heights[at] = 1 + tallest_operand(&exprs[at].kind, &heights);
        if heights[at] > tallest {
            tallest = heights[at];
            if tallest as usize > limits::NESTING + 1 {
                return Err(too_deep(exprs[at].span, "this expression is"));
            }
        }
        at += 1;
    }
    Ok(tallest as usize)
}

fn tallest_operand(kind: &ExprKind, heights: &[u16]) -> u16 {
    let mut tallest = 0;
    let mut see = |operand: &ExprId| {
        if heights[operand.0 as usize] > tallest {
            tallest = heights[operand.0 as usize];
        }
    };
    match kind {
        ExprKind::Name(_)
        | ExprKind::Bool(_)
        | ExprKind::Integer { .. }
        | ExprKind::Float { .. }
        | ExprKind::String(_) => {}
        ExprKind::Unary(_, operand)
        | ExprKind::Field(operand, _)
        | ExprKind::NonUniform(operand) => see(operand),
        ExprKind::Assign(_, left, right) | ExprKind::Index(left, right) => {
            see(left);
            see(right);
        }
        ExprKind::Binary(first, rest) => {
            see(first);
            rest.iter().for_each(|(_, operand)| see(operand));
        }
        ExprKind::Conditional(condition, yes, no) => [condition, yes, no].into_iter().for_each(see),
        ExprKind::Comma(list) | ExprKind::List(list) | ExprKind::Intrinsic(_, list) => {
            list.iter().for_each(see)
        }
        ExprKind::Call(_, list) => list.iter().for_each(see),
        ExprKind::IntrinsicId(value) => see(value),
        ExprKind::Method(value, _, list) => list.iter().chain([value]).for_each(see),
        ExprKind::Construct(ty, list) => {
            if let BaseType::Template(_, arguments) = &ty.base {
                arguments.iter().for_each(&mut see);
            }
            ty.dimensions.iter().flat_map(|dimension| &dimension.size).chain(list).for_each(see);
        }
    }
    tallest
}

/// `subject` ends with its verb.
pub(super) fn too_deep(span: Span, subject: &str) -> Report {
    Report::error(span, format!("{subject} nested deeper than the limit of {}", limits::NESTING))
}
