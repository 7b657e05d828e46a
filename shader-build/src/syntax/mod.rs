//! Tokens to a syntax tree. The only module that knows pest.

pub(crate) mod ast;
