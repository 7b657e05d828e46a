//! Compiles shaders again while the program runs, with the feature `reload`.
//!
//! [`Shader::reload`] and [`Program::reload`] give the files as they are now, if they still fit the
//! Rust types and the layouts of the build. A [`Watcher`] does that whenever a file is saved.

mod device;
mod folders;
mod interned;
mod values;
mod watcher;

use core::hash::{Hash, Hasher};
use std::format;
use std::vec::Vec;

use shader_build::__private::{Inputs, Recipe, Reload, plain_error};
pub use shader_build::{Diagnostic, Error};
pub use watcher::{Change, Id, Watcher};

use crate::{Program, Shader};

/// Where a shader came from. It is no part of a shader's value, so the feature changes no
/// comparison, and an unchanged shader equals the built one.
#[derive(Clone, Copy)]
pub(crate) struct Provenance {
    recipe: Option<Recipe>,
    /// For a reloaded shader, the one that the build made.
    built: Option<&'static Shader>,
}

impl Provenance {
    pub(crate) const UNKNOWN: Self = Self { recipe: None, built: None };
}

impl PartialEq for Provenance {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Provenance {}

impl Hash for Provenance {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl Shader {
    /// Compiles the shader's files as they are now, with the settings and the automatic numbers of
    /// the build. Unchanged files give an equal shader.
    ///
    /// The result can take this one's place in a pipeline: it has the same bindings and layouts,
    /// and needs no more of the device. Each distinct module stays in memory for good.
    ///
    /// # Errors
    /// If the shader does not compile, if its sources are absent, or if the edit needs a rebuild.
    pub fn reload(&self) -> Result<Self, Error> {
        Ok(reload(&[*self], &mut Inputs::default())?[0])
    }

    #[doc(hidden)]
    pub const fn with_recipe(mut self, recipe: Recipe) -> Self {
        self.provenance.recipe = Some(recipe);
        self
    }

    fn built(&self) -> Self {
        *self.provenance.built.unwrap_or(self)
    }
}

impl Program {
    /// As [`Shader::reload`] for all its shaders, which are linked again. So they may also gain or
    /// lose the varyings between them. The layout stays that of the build.
    ///
    /// # Errors
    /// As that does, and if the stages no longer agree.
    pub fn reload(&self) -> Result<Self, Error> {
        Ok(self.with_shaders(&reload(self.shaders, &mut Inputs::default())?))
    }

    fn with_shaders(self, shaders: &[Shader]) -> Self {
        Self { shaders: interned::shaders(shaders), ..self }
    }
}

/// Reloads shaders together, and sets `inputs` to the files that decided the result.
fn reload(shaders: &[Shader], inputs: &mut Inputs) -> Result<Vec<Shader>, Error> {
    let built = Vec::from_iter(shaders.iter().map(Shader::built));
    let recipe = |shader: &Shader| {
        let unknown = || plain_error(format!("`{}` does not come from a build", shader.path));
        shader.provenance.recipe.ok_or_else(unknown)
    };
    let reload = Reload::new(&built.iter().map(recipe).collect::<Result<Vec<_>, _>>()?)?;
    let compiled = reload.run(&Vec::from_iter(built.iter().map(|shader| shader.words)));
    *inputs = reload.inputs();
    let pairs = built.iter().zip(compiled?);
    let shaders = Vec::from_iter(pairs.map(|(built, new)| values::shader(built, &new)));
    device::check(&reload, &built, &shaders)?;
    Ok(shaders)
}
