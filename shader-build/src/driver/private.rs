//! What shader-macros and the binary call. Only their releases of this version may rely on it.

pub use super::check::{Checked, check_package};
pub use super::inline::{Expansion, InlineModule, InlineShader, possible_features};
pub use super::recipe::Recipe;
pub use super::reload::{Inputs, Reload, Snapshot, plain_error};
pub use super::settings::Configuration;
