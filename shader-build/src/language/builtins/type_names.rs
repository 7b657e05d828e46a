//! The built-in type names, which are read from their spelling, and the gates of the types that
//! they name.

use super::FRAGMENT;
use super::row::*;
use super::texture::IMAGES;
use crate::language::{Dim, Image, OpaqueType};

/// What computing with a scalar type needs. The 8- and 16-bit ones can be loaded and stored with
/// less.
pub(crate) fn arithmetic_gate(scalar: Scalar) -> Gate {
    match scalar {
        Bool | I32 | U32 | F32 => Gate::ALWAYS,
        I8 | U8 => Gate::extension(&[EXT_shader_explicit_arithmetic_types_int8]),
        I16 | U16 => {
            Gate::extension(&[EXT_shader_explicit_arithmetic_types_int16, AMD_gpu_shader_int16])
        }
        I64 | U64 => {
            Gate::extension(&[EXT_shader_explicit_arithmetic_types_int64, ARB_gpu_shader_int64])
        }
        F16 => Gate::extension(&[
            EXT_shader_explicit_arithmetic_types_float16,
            AMD_gpu_shader_half_float,
        ]),
        F64 => Gate::desktop(400).or(&[
            ARB_gpu_shader_fp64,
            ARB_vertex_attrib_64bit,
            EXT_shader_explicit_arithmetic_types_float64,
        ]),
        BF16 | E5M2 | E4M3 | E3M2 | E2M3 | E2M1 | UE8M0 | MXInt8 => {
            scalar.encoding().expect("these have one").gate
        }
    }
}

fn storage_gate(scalar: Scalar) -> Gate {
    match scalar {
        I8 | U8 => {
            Gate::extension(&[EXT_shader_explicit_arithmetic_types_int8, EXT_shader_8bit_storage])
        }
        I16 | U16 => Gate::extension(&[
            EXT_shader_explicit_arithmetic_types_int16,
            EXT_shader_16bit_storage,
            AMD_gpu_shader_int16,
        ]),
        F16 => Gate::extension(&[
            EXT_shader_explicit_arithmetic_types_float16,
            EXT_shader_16bit_storage,
            AMD_gpu_shader_half_float,
        ]),
        _ => arithmetic_gate(scalar),
    }
}

/// Any of these turns on the implicit conversions of all sized types, also of those that can only
/// be stored.
pub(crate) const SIZED_TYPES: Gate = Gate::extension(&[
    EXT_shader_explicit_arithmetic_types,
    EXT_shader_explicit_arithmetic_types_int8,
    EXT_shader_explicit_arithmetic_types_int16,
    EXT_shader_explicit_arithmetic_types_int32,
    EXT_shader_explicit_arithmetic_types_int64,
    EXT_shader_explicit_arithmetic_types_float16,
    EXT_shader_explicit_arithmetic_types_float32,
    EXT_shader_explicit_arithmetic_types_float64,
]);
const INT32: Gate = Gate::extension(&[EXT_shader_explicit_arithmetic_types_int32]);
const FLOAT32: Gate = Gate::extension(&[EXT_shader_explicit_arithmetic_types_float32]);
const FLOAT64: Gate = Gate::extension(&[EXT_shader_explicit_arithmetic_types_float64]);

/// The second names of the 32-bit types and of `double`: the scalar's name and the prefix of its
/// vectors.
const ALIASES: [(Scalar, (&str, &str), Gate); 4] = [
    (I32, ("int32_t", "i32"), INT32),
    (U32, ("uint32_t", "u32"), INT32),
    (F32, ("float32_t", "f32"), FLOAT32),
    (F64, ("float64_t", "f64"), FLOAT64),
];

/// The type that a name spells, with the gate that makes the name a keyword.
pub(crate) fn type_named(name: &str) -> Option<(Type, Gate)> {
    let (scalar, gate, rest) = match name.as_bytes() {
        b"float" => return Some((Type::FLOAT, Gate::ALWAYS)),
        b"int" => return Some((Type::INT, Gate::ALWAYS)),
        b"uint" => return Some((Type::UINT, Gate::ALWAYS)),
        b"bool" => return Some((Type::BOOL, Gate::ALWAYS)),
        b"double" => return Some((Type::Vector(F64, 1), storage_gate(F64))),
        [.., b'_', b't'] => {
            return sized(name, |spelling| spelling.0)
                .map(|(scalar, gate)| (Type::Vector(scalar, 1), gate));
        }
        b"void" => return Some((Type::Void, Gate::ALWAYS)),
        b"accelerationStructureNV" => {
            return Some((
                Type::Opaque(OpaqueType::AccelerationStructure),
                Gate::extension(&[NV_ray_tracing]),
            ));
        }
        b"sampler" => return Some((Type::Sampler { shadow: false }, Gate::ALWAYS)),
        b"samplerShadow" => return Some((Type::Sampler { shadow: true }, Gate::ALWAYS)),
        [b'i' | b'u' | b'f', b'0'..=b'9', second, ..] => {
            let (prefix, rest) = name.split_at_checked(2 + usize::from(second.is_ascii_digit()))?;
            let (scalar, gate) = sized(prefix, |spelling| spelling.1)?;
            (scalar, gate, rest)
        }
        [b'b', b'f', b'1', .., b'2'..=b'4'] | [b'f', b'e' | b'u' | b'm', .., b'2'..=b'4'] => {
            let (prefix, rest) = name.split_at_checked(name.len().checked_sub("vec2".len())?)?;
            let (scalar, gate) =
                sized(prefix, |spelling| spelling.1).filter(|_| rest.starts_with("vec"))?;
            (scalar, gate, rest)
        }
        [b'i', b'm', ..] => (F32, Gate::ALWAYS, name),
        [b'i', ..] => (I32, Gate::ALWAYS, &name[1..]),
        [b'u', ..] => (U32, Gate::ALWAYS, &name[1..]),
        [b'b', ..] => (Bool, Gate::ALWAYS, &name[1..]),
        [b'd', ..] => (F64, storage_gate(F64), &name[1..]),
        _ => (F32, Gate::ALWAYS, name),
    };
    let ty = match *rest.as_bytes() {
        [b'v', b'e', b'c', size @ b'2'..=b'4'] => Type::Vector(scalar, size - b'0'),
        [b'm', b'a', b't', size @ b'2'..=b'4'] if scalar.is_float() => {
            Type::Matrix(scalar, size - b'0', size - b'0')
        }
        [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4']
            if scalar.is_float() =>
        {
            Type::Matrix(scalar, columns - b'0', rows - b'0')
        }
        [b's', b'a' | b'u', b'm' | b'b', b'p', ..]
        | [b't', b'e', b'x', b't', ..]
        | [b'a', b't', b't', b'a', ..]
        | [b'i', b'm', b'a', b'g', ..] => {
            let image = image_named(scalar, rest)
                .filter(|_| name.strip_suffix(rest) == Some(scalar.spelling().1))?;
            return Some((Type::Image(image), image_gate(image)));
        }
        _ => {
            let opaque = OpaqueType::from_spelling(name)?;
            return Some((Type::Opaque(opaque), opaque.row().gate));
        }
    };
    Some((ty, gate))
}

fn sized(
    text: &str,
    part: fn((&'static str, &'static str)) -> &'static str,
) -> Option<(Scalar, Gate)> {
    let own = Scalar::ALL.into_iter().find(|scalar| part(scalar.spelling()) == text);
    let alias = || ALIASES.iter().find(|row| part(row.1) == text).map(|row| (row.0, row.2));
    own.map(|scalar| (scalar, storage_gate(scalar))).or_else(alias)
}

fn image_named(scalar: Scalar, name: &str) -> Option<Image> {
    let (class, rest) =
        ImageClass::SPELLINGS.iter().find_map(|row| Some((row.0, name.strip_prefix(row.1)?)))?;
    let (dim, rest) = match class {
        ImageClass::Tile if !rest.is_empty() => return None,
        ImageClass::Subpass | ImageClass::Tile => (Dim::D2, rest),
        _ => Dim::SPELLINGS.iter().find_map(|row| Some((row.0, rest.strip_prefix(row.1)?)))?,
    };
    let (multisampled, arrayed, shadow) = match rest {
        "" => (false, false, false),
        "MS" => (true, false, false),
        "MSArray" => (true, true, false),
        "Array" => (false, true, false),
        "Shadow" => (false, false, true),
        "ArrayShadow" => (false, true, true),
        _ => return None,
    };
    let exists = (matches!(scalar, F32 | I32 | U32)
        || matches!(scalar, I64 | U64) && class == ImageClass::Storage)
        && (!multisampled || dim == Dim::D2)
        && (!arrayed
            || matches!(dim, Dim::D1 | Dim::D2 | Dim::Cube) && class != ImageClass::Subpass)
        && (!shadow
            || scalar == F32
                && class == ImageClass::Combined
                && !matches!(dim, Dim::D3 | Dim::Buffer));
    exists.then_some(Image { class, scalar, dim, arrayed, multisampled, shadow })
}

fn image_gate(image: Image) -> Gate {
    let is_storage = image.class == ImageClass::Storage;
    match image {
        Image { scalar: I64 | U64, .. } => Gate::extension(&[EXT_shader_image_int64]),
        Image { class: ImageClass::Subpass, .. } => Gate::ALWAYS.only(FRAGMENT),
        Image { class: ImageClass::Tile, .. } => {
            Gate::extension(&[EXT_shader_tile_image]).only(FRAGMENT)
        }
        Image { dim: Dim::D1 | Dim::Rect, .. } | Image { multisampled: true, .. } if is_storage => {
            Gate::desktop(420).or(&[ARB_shader_image_load_store])
        }
        Image { dim: Dim::D1 | Dim::Rect, .. } => Gate::desktop(140),
        Image { dim: Dim::Buffer, .. } => {
            Gate::since(140, 320).or(&[EXT_texture_buffer, OES_texture_buffer])
        }
        Image { dim: Dim::Cube, arrayed: true, .. } => Gate::since(400, 320).or(&[
            ARB_texture_cube_map_array,
            EXT_texture_cube_map_array,
            OES_texture_cube_map_array,
            ARB_shader_image_load_store,
        ]),
        Image { multisampled: true, arrayed: true, .. } => Gate::since(150, 320)
            .or(&[ARB_texture_multisample, OES_texture_storage_multisample_2d_array]),
        Image { multisampled: true, .. } => Gate::since(150, 310).or(&[ARB_texture_multisample]),
        _ if is_storage => IMAGES,
        _ => Gate::ALWAYS,
    }
}

/// The type names that are worth suggesting for a misspelt one.
pub(crate) fn type_names() -> impl Iterator<Item = &'static str> {
    "void bool int uint float double vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 \
     bvec2 bvec3 bvec4 mat2 mat3 mat4 sampler sampler2D sampler3D samplerCube sampler2DArray \
     sampler2DShadow texture2D image2D subpassInput"
        .split(' ')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_short_name_with_a_digit_is_a_type() {
        for first in 'a'..='z' {
            for second in ('a'..='z').chain('0'..='9') {
                for end in ["", "1", "2", "4", "12", "x2"] {
                    let name = format!("{first}{second}{end}");
                    assert!(type_named(&name).is_none(), "{name}");
                }
            }
        }
    }
}
