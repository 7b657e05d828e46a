//! The vectors and matrices of maths libraries, in and out of generated fields.

use super::Field;

/// A vector or matrix of a maths library, or an array of them. The features `glam` and `mint`
/// implement it.
///
/// ```
/// # #[cfg(feature = "glam")] {
/// use shader_macros::MathType;
/// # use shader_macros::{Padded, layout::Stride};
/// # struct Camera { view: [[f32; 4]; 4], normal: Padded<[[f32; 3]; 3], 48, Stride<16>> }
///
/// let camera = Camera {
///     view: glam::Mat4::IDENTITY.to_field(),
///     normal: glam::Mat3::IDENTITY.to_field(),
/// };
/// assert_eq!(glam::Mat3::from_field(camera.normal), glam::Mat3::IDENTITY);
/// # }
/// ```
pub trait MathType: Copy {
    /// The same value as plain arrays. A matrix is an array of columns.
    type Value;

    /// Converts to plain arrays.
    fn to_value(self) -> Self::Value;

    /// Converts from plain arrays.
    fn from_value(value: Self::Value) -> Self;

    /// Converts to a field of a generated struct, padded or not.
    fn to_field<F: Field<Self::Value>>(self) -> F {
        self.to_value().into()
    }

    /// Converts from a field of a generated struct, padded or not.
    fn from_field(field: impl Field<Self::Value>) -> Self {
        Self::from_value(field.into_value())
    }
}

impl<T: MathType, const N: usize> MathType for [T; N] {
    type Value = [T::Value; N];

    fn to_value(self) -> Self::Value {
        self.map(T::to_value)
    }

    fn from_value(value: Self::Value) -> Self {
        value.map(T::from_value)
    }
}

/// Implements the trait through two functions, and lets `.into()` make a padded field as it does
/// from arrays.
#[cfg(any(feature = "glam", feature = "mint"))]
macro_rules! math_type {
    (<$($scalar:ident)?> $ty:ty, $value:ty, $to:expr, $from:expr) => {
        impl<$($scalar: Copy)?> MathType for $ty {
            type Value = $value;

            fn to_value(self) -> $value {
                $to(self)
            }

            fn from_value(value: $value) -> Self {
                $from(value)
            }
        }

        impl<$($scalar: Copy,)? const SIZE: usize, L: super::layout::Layout<$value>> From<$ty>
            for super::Padded<$value, SIZE, L>
        {
            fn from(value: $ty) -> Self {
                value.to_field()
            }
        }
    };
}

#[cfg(feature = "glam")]
macro_rules! glam_types {
    (vectors { $($vector:ident: $array:ty,)* } matrices { $($matrix:ident: $columns:ty,)* }) => {
        $(math_type!(<> glam::$vector, $array, <$array>::from, glam::$vector::from_array);)*
        $(math_type!(
            <> glam::$matrix,
            $columns,
            |matrix| glam::$matrix::to_cols_array_2d(&matrix),
            |columns| glam::$matrix::from_cols_array_2d(&columns)
        );)*
    };
}

#[cfg(feature = "glam")]
glam_types! {
    vectors {
        Vec2: [f32; 2], Vec3: [f32; 3], Vec3A: [f32; 3], Vec4: [f32; 4], Quat: [f32; 4],
        DVec2: [f64; 2], DVec3: [f64; 3], DVec4: [f64; 4], DQuat: [f64; 4],
        IVec2: [i32; 2], IVec3: [i32; 3], IVec4: [i32; 4],
        UVec2: [u32; 2], UVec3: [u32; 3], UVec4: [u32; 4],
        BVec2: [bool; 2], BVec3: [bool; 3], BVec4: [bool; 4],
    }
    matrices {
        Mat2: [[f32; 2]; 2], Mat3: [[f32; 3]; 3], Mat3A: [[f32; 3]; 3], Mat4: [[f32; 4]; 4],
        Affine2: [[f32; 2]; 3], Affine3A: [[f32; 3]; 4],
        DMat2: [[f64; 2]; 2], DMat3: [[f64; 3]; 3], DMat4: [[f64; 4]; 4],
    }
}

#[cfg(feature = "mint")]
macro_rules! mint_types {
    ($($name:ident: $value:ty,)*) => {
        $(math_type!(<T> mint::$name<T>, $value, Into::into, From::from);)*
    };
}

// mint names a matrix by rows and then columns, the other way round from GLSL.
#[cfg(feature = "mint")]
mint_types! {
    Vector2: [T; 2], Vector3: [T; 3], Vector4: [T; 4],
    Point2: [T; 2], Point3: [T; 3], Quaternion: [T; 4],
    ColumnMatrix2: [[T; 2]; 2], ColumnMatrix2x3: [[T; 2]; 3], ColumnMatrix2x4: [[T; 2]; 4],
    ColumnMatrix3x2: [[T; 3]; 2], ColumnMatrix3: [[T; 3]; 3], ColumnMatrix3x4: [[T; 3]; 4],
    ColumnMatrix4x2: [[T; 4]; 2], ColumnMatrix4x3: [[T; 4]; 3], ColumnMatrix4: [[T; 4]; 4],
}
