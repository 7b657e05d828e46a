//! What generated code calls `sm`. Only the generator of the same version may rely on it.

// Globs, because generated code may name anything that is public.
pub use crate::buffer::own_types::*;
pub use crate::layout::*;
pub use crate::{__assert_layout as assert_layout, *};
pub use crate::{__compare_bytes as compare_bytes, __serde_forms as serde_forms};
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
