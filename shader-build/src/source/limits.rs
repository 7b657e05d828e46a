//! How much input the preprocessor and the parser take. Each limit has a refusal that names it.

/// Bytes of one file.
pub(crate) const FILE_BYTES: usize = 16 << 20;
/// Characters of a name or a number.
pub(crate) const WORD_BYTES: usize = 1024;
/// Bytes of a string literal.
pub(crate) const STRING_BYTES: usize = 32_768;
/// Tokens of one file, and of a shader after preprocessing.
pub(crate) const TOKENS: usize = 2_000_000;
/// Bytes of those tokens' spellings, after preprocessing.
pub(crate) const SHADER_BYTES: usize = 64 << 20;
/// Files that are open at once.
pub(crate) const INCLUDE_DEPTH: usize = 100;
/// `#include` lines that one shader obeys.
pub(crate) const INCLUDES: usize = 65_536;
/// Tokens that a shader's directives hold, each counted as often as its file is included, plus the
/// characters that `#pragma` and `#line` keep.
pub(crate) const DIRECTIVE_TOKENS: usize = 16_000_000;
/// Tokens that a shader's macros copy, plus the characters that `#`, `##` and predefined macros
/// write.
pub(crate) const MACRO_TOKENS: usize = 4_000_000;
/// Macro calls inside the arguments of macro calls, and parentheses or signs in `#if`.
pub(crate) const MACRO_DEPTH: usize = 200;
/// Parameters of a macro.
pub(crate) const MACRO_PARAMETERS: usize = 256;
/// Levels of brackets and statements, and levels of one expression.
pub(crate) const NESTING: usize = 1000;
/// Errors that are shown for one shader. As many warnings are shown.
pub(crate) const DIAGNOSTICS: usize = 100;
/// Bytes of a SPIR-V file from another compiler.
pub(crate) const SPIRV_BYTES: usize = 64 << 20;
/// Levels of its types, with vectors and matrices.
pub(crate) const SPIRV_NESTING: u32 = 260;
/// Its entry points.
pub(crate) const ENTRY_POINTS: usize = 1024;
/// Bytes of their reflections together, in which each step of finding those counts as one more.
pub(crate) const SPIRV_INTERFACE_BYTES: usize = 32 << 20;
