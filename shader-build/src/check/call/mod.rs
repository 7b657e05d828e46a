//! Calls of the shader's functions and of the built-in ones.

pub(super) mod signatures;
#[cfg(test)]
mod tests;
mod texture_signatures;
