#![cfg(test)]
#![allow(warnings, clippy::all)]

/// Checks that each of the types has all the traits.
macro_rules! implement {
    ([$($bounds:tt)*]: $($ty:ty),+ $(,)?) => {{
        fn check<T: $($bounds)*>() {}
        $(check::<$ty>();)+
    }};
}

/// Checks that a struct has these fields, of these types.
macro_rules! fields {
    ($owner:ty { $($field:ident: $ty:ty),+ $(,)? }) => {{
        $(let _: for<'a> fn(&'a $owner) -> &'a $ty = |owner| &owner.$field;)+
    }};
}

mod adapters;
mod binary;
mod compiler;
mod generated;
mod runtime;

shader_macros::include_shader!(pub mod shaders = ".");
