//! Random compute shaders whose results are well defined, with inputs to run them on.

mod block;
mod change;
mod expression;
mod generator;
mod helpers;
mod layout;
mod operation;
mod place;
mod program;
mod statement;
mod types;

pub use program::Program;
