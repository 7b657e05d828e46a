//! Gives reloaded data the `'static` life that a [`Shader`] needs. Equal data is kept once, so
//! memory grows only with the distinct modules.

use core::hash::Hash;
use std::borrow::ToOwned;
use std::collections::{HashMap, HashSet};
use std::string::String;
use std::sync::{LazyLock, Mutex, PoisonError};
use std::vec::Vec;

use shader_build::__private::Recipe;

use crate::{Binding, Shader, Varying};

pub(super) struct Pool<T: 'static>(LazyLock<Mutex<HashSet<&'static [T]>>>);

pub(super) static WORDS: Pool<u32> = Pool::new();
pub(super) static BINDINGS: Pool<Binding> = Pool::new();
pub(super) static VARYINGS: Pool<Varying> = Pool::new();
static BYTES: Pool<u8> = Pool::new();
static NAMES: Pool<&str> = Pool::new();

impl<T: Clone + Eq + Hash> Pool<T> {
    const fn new() -> Self {
        Self(LazyLock::new(Mutex::default))
    }

    pub fn get(&self, items: &[T]) -> &'static [T] {
        let mut pool = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = pool.get(items).copied().unwrap_or_else(|| items.to_owned().leak());
        pool.insert(kept);
        kept
    }
}

pub(super) fn name(name: &str) -> &'static str {
    str::from_utf8(BYTES.get(name.as_bytes())).expect("the bytes are those of a `str`")
}

pub(super) fn names(names: &[String]) -> &'static [&'static str] {
    NAMES.get(&Vec::from_iter(names.iter().map(|it| name(it))))
}

/// Two variants can be equal now and differ after the next edit, so the key has the recipes.
pub(super) fn shaders(shaders: &[Shader]) -> &'static [Shader] {
    type Key = Vec<(Shader, Option<Recipe>)>;
    static SHADERS: LazyLock<Mutex<HashMap<Key, &[Shader]>>> = LazyLock::new(Mutex::default);

    let key = shaders.iter().map(|shader| (*shader, shader.provenance.recipe)).collect();
    let mut pool = SHADERS.lock().unwrap_or_else(PoisonError::into_inner);
    pool.entry(key).or_insert_with(|| shaders.to_owned().leak())
}
