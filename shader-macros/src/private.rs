//! What generated code calls `sm`. Only the generator of the same version may rely on it.

use core::fmt::{self, Debug, Formatter};

// Globs, because generated code may name anything that is public.
pub use crate::buffer::own_types::*;
pub use crate::layout::*;
pub use crate::{__assert_layout as assert_layout, __catalog_traits as catalog_traits, *};
pub use crate::{__compare_bytes as compare_bytes, __list as list, __serde_forms as serde_forms};
pub use core::mem::{align_of, offset_of, size_of};
pub use core::{convert::From, default::Default, iter::Iterator, option::Option};
pub use shader_macros_proc::include_generated;

#[cfg(not(feature = "inline"))]
pub use crate::__needs_inline as inline_module;
#[cfg(feature = "inline")]
pub use shader_macros_proc::{InlineShader, inline_module};

#[cfg(not(feature = "reload"))]
pub use crate::__no_recipe as recipe;
#[cfg(feature = "reload")]
pub use {crate::__recipe as recipe, shader_build::__private::Recipe};

// Generated code is the same whatever the features are. It describes its items to `adapt!`, which
// passes them on to the macro of each library that is switched on.
#[cfg(any(feature = "ash", feature = "vulkano", feature = "wgpu"))]
pub use crate::__adapt as adapt;
#[cfg(not(any(feature = "ash", feature = "vulkano", feature = "wgpu")))]
pub use crate::__nothing as adapt;
#[cfg(not(feature = "ash"))]
pub use crate::__nothing as adapt_ash;
#[cfg(not(feature = "vulkano"))]
pub use crate::__nothing as adapt_vulkano;
#[cfg(not(feature = "wgpu"))]
pub use crate::__nothing as adapt_wgpu;
#[cfg(feature = "ash")]
pub use crate::{__adapt_ash as adapt_ash, ash::generated::parts as for_ash};
#[cfg(feature = "vulkano")]
pub use crate::{__adapt_vulkano as adapt_vulkano, vulkano::generated as for_vulkano};
#[cfg(feature = "wgpu")]
pub use crate::{__adapt_wgpu as adapt_wgpu, wgpu::generated::parts as for_wgpu};

/// Generated code compares this with the version of shader-build that wrote it.
pub const _VERSION: &str = env!("CARGO_PKG_VERSION");

#[doc(hidden)]
#[macro_export]
macro_rules! __nothing {
    ($($ignored:tt)*) => {};
}

#[cfg(not(feature = "inline"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __needs_inline {
    ($($ignored:tt)*) => {
        ::core::compile_error!("`inline_shader!` needs the feature `inline` of shader-macros");
    };
}

#[cfg(not(feature = "reload"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __no_recipe {
    ($($ignored:tt)*) => {
        ()
    };
}

#[cfg(feature = "reload")]
#[doc(hidden)]
#[macro_export]
macro_rules! __recipe {
    ($package:expr, $variant:expr) => {
        $crate::__private::Recipe {
            folder: ::core::env!("CARGO_MANIFEST_DIR"),
            out_dir: ::core::option_env!("OUT_DIR"),
            package: $package,
            variant: $variant,
        }
    };
}

/// Checks a generated struct's size and offsets, and makes it `Pod`.
///
/// The `unsafe` is here because a crate with `forbid(unsafe_code)` accepts it only from another
/// crate's macro.
#[doc(hidden)]
#[macro_export]
macro_rules! __assert_layout {
    ($name:ident, $size:literal $(, $field:ident: $offset:literal)* $(,)?) => {
        const _: () = $crate::__private::check_layout(
            $crate::__private::size_of::<$name>() == $size
                $(&& $crate::__private::offset_of!($name, $field) == $offset)*
        );
        // SAFETY: the generator makes each field `Pod` and as long as the distance to the next, so
        // nothing is left between them. The check above confirms where they are.
        unsafe impl $crate::bytemuck::Zeroable for $name {}
        unsafe impl $crate::bytemuck::Pod for $name {}
    };
}

/// `Clone`, `Copy` and `Debug` for a struct whose fields are of one type. rustc checks these faster
/// than derived ones, and a tree of shaders has hundreds.
#[doc(hidden)]
#[macro_export]
macro_rules! __catalog_traits {
    ($name:ident: $element:ident $(, $field:ident)*) => {
        impl ::core::marker::Copy for $name {}

        impl ::core::clone::Clone for $name {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl ::core::fmt::Debug for $name {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                let names = ::core::stringify!($name $($field)*);
                $crate::__private::debug_struct::<$crate::$element>(f, names, &[$(self.$field),*])
            }
        }
    };
}

/// `names` has the struct's name and then its fields', with white space between them.
pub fn debug_struct<T: Debug>(f: &mut Formatter<'_>, names: &str, fields: &[T]) -> fmt::Result {
    let mut names = names.split_whitespace().map(|name| name.trim_start_matches("r#"));
    let mut out = f.debug_struct(names.next().unwrap_or_default());
    for (name, field) in names.zip(fields) {
        out.field(name, field);
    }
    out.finish()
}

/// `&[...]`, as the value of a `const`. Without the variable, rustc would make a second constant of
/// the array, and validate all that it leads to twice.
#[doc(hidden)]
#[macro_export]
macro_rules! __list {
    ($($elements:tt)*) => {
        &{
            let list = [$($elements)*];
            list
        }
    };
}

/// Makes a type's `to_bytes` decide on equality.
#[doc(hidden)]
#[macro_export]
macro_rules! __compare_bytes {
    ($name:ident) => {
        impl ::core::cmp::PartialEq for $name {
            fn eq(&self, other: &Self) -> bool {
                self.to_bytes() == other.to_bytes()
            }
        }

        impl ::core::cmp::Eq for $name {}

        impl ::core::hash::Hash for $name {
            fn hash<H: ::core::hash::Hasher>(&self, state: &mut H) {
                state.write(&self.to_bytes());
            }
        }
    };
}

/// An input or output that has a format. rustc takes one call faster than a chain of two.
pub const fn varying(
    name: &'static str,
    location: u32,
    scalar: Scalar,
    components: u32,
) -> Varying {
    Varying::new(name, location).with_format(scalar, components)
}

pub const fn check_layout(is_exact: bool) {
    assert!(is_exact, "this type's layout differs from the shader's");
}

/// A SPIR-V file, aligned as words.
#[repr(C, align(4))]
pub struct Code<const BYTES: usize>([u8; BYTES]);

impl<const BYTES: usize> Code<BYTES> {
    /// The file is little-endian, whichever machine wrote it.
    pub const fn new(mut bytes: [u8; BYTES]) -> Self {
        let mut at = 0;
        while cfg!(target_endian = "big") && at + 4 <= BYTES {
            bytes.swap(at, at + 3);
            bytes.swap(at + 1, at + 2);
            at += 4;
        }
        Self(bytes)
    }

    pub const fn words(&self) -> &[u32] {
        // SAFETY: the bytes are aligned to 4, the words lie within them, and any four bytes are a
        // `u32`.
        unsafe { core::slice::from_raw_parts(self.0.as_ptr().cast(), BYTES / 4) }
    }
}

/// The parts one after another. Their lengths add up to `BYTES`.
pub fn join<const BYTES: usize>(parts: &[&[u8]]) -> [u8; BYTES] {
    let mut bytes = parts.iter().copied().flatten();
    core::array::from_fn(|_| bytes.next().copied().unwrap_or_default())
}

/// Stands in for the items of a program whose stages disagree.
#[derive(Clone, Copy, Debug)]
pub struct StagesDisagree;

#[cfg(test)]
mod tests {
    extern crate std;

    use std::format;

    use crate::Varying;

    #[test]
    fn a_catalog_prints_as_a_derive_would() {
        mod derived {
            #[derive(Debug)]
            #[expect(dead_code, reason = "only `Debug` reads the fields")]
            pub struct Inputs {
                pub r#type: crate::Varying,
                pub uv: crate::Varying,
            }
        }
        struct Inputs {
            r#type: Varying,
            uv: Varying,
        }
        super::catalog_traits!(Inputs: Varying, r#type, uv);

        let [r#type, uv] = [Varying::new("type", 0), Varying::new("uv", 1)];
        let expected = format!("{:#?}", derived::Inputs { r#type, uv });
        assert_eq!(format!("{:#?}", Inputs { r#type, uv }), expected);
    }
}
