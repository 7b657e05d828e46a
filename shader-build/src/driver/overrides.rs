//! What build.rs can set for all shaders, or for some.

use super::settings::ShaderSettings;
use crate::{Diagnostic, Stage};

/// The methods that [`Builder`](super::Builder) and [`Overrides`] share. Both have the fields
/// `shaders` and `errors`.
macro_rules! shader_setters {
    () => {
        /// Sets the environment to write SPIR-V for.
        pub fn target(mut self, target: crate::Target) -> Self {
            self.shaders.target = Some(target);
            self
        }

        /// Sets the GLSL version of shaders without a `#version` line: `460`, or `"310 es"`.
        pub fn version(mut self, version: impl ToString) -> Self {
            match super::settings::parse_version(&version.to_string()) {
                Ok(version) => self.shaders.version = Some(version),
                Err(error) => self.errors.push(error),
            }
            self
        }

        /// Defines a macro. `true` defines it as 1, and `false` leaves it undefined.
        pub fn define(mut self, name: &str, value: impl ToString) -> Self {
            let value = value.to_string();
            self.errors.extend(super::settings::check_define(name, &value).err());
            self.shaders.defines.insert(name.to_owned(), super::settings::switch(&value));
            self
        }

        /// Treats an extension as unknown, so that its macro is not defined.
        pub fn disable_extension(mut self, name: &str) -> Self {
            self.errors.extend(super::settings::check_extension(name).err());
            self.shaders.disabled_extensions.push(name.to_owned());
            self
        }

        /// Embeds the source text and line numbers, for RenderDoc and the validation layer.
        pub fn debug(self, debug: bool) -> Self {
            self.debug_info(crate::DebugInfo::lines_if(debug))
        }

        /// Sets how much debug information to write, in place of [`debug`](Self::debug).
        pub fn debug_info(mut self, debug: crate::DebugInfo) -> Self {
            self.shaders.debug = Some(debug);
            self
        }

        /// Makes the modules smaller, without changing what they compute or their reflection.
        pub fn optimize(mut self, optimize: bool) -> Self {
            self.shaders.optimize = Some(optimize);
            self
        }

        /// Leaves names out of the modules. Reflection keeps them.
        pub fn strip(mut self, strip: bool) -> Self {
            self.shaders.strip = Some(strip);
            self
        }
    };
}
pub(super) use shader_setters;

/// Settings for some shaders only. They go over the general ones.
///
/// ```no_run
/// use shader_build::{Builder, Overrides, Stage};
///
/// Builder::new()
///     .overrides("vert.glsl", Overrides::new().stage(Stage::Vertex).version(460))
///     .overrides("post/**", Overrides::new().define("TILE", 16))
///     .build();
/// ```
#[derive(Clone, Debug, Default)]
#[must_use = "it has no effect until it is passed to `Builder::overrides`"]
pub struct Overrides {
    pub(super) shaders: ShaderSettings,
    pub(super) errors: Vec<Diagnostic>,
}

impl Overrides {
    /// Starts with no setting of its own.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes the files shaders of this stage, whatever their names. With several stages a file
    /// gives one shader for each, in which a macro such as `VERTEX` or `FRAGMENT` is defined.
    pub fn stage(mut self, stage: Stage) -> Self {
        self.shaders.stages.push(stage);
        self
    }

    shader_setters!();
}
