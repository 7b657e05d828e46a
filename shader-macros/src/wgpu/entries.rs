//! Bind-group layout entries.

use crate::adapters::Slot;
use crate::{
    Access, Binding, BindingKind, Dimension, Image, PipelineLayout, Scalar, Sizing, Stage,
};
use core::num::{NonZeroU32, NonZeroU64};
use wgpu::{
    BindingType, BufferBindingType, SamplerBindingType, ShaderStages, StorageTextureAccess,
};
use wgpu::{TextureFormat, TextureSampleType, TextureViewDimension};

pub(super) fn entry(layout: &PipelineLayout, slot: &Slot) -> wgpu::BindGroupLayoutEntry {
    let Binding { name, binding, kind, sizing, .. } = slot.binding;
    let Some(ty) = binding_type(layout, slot) else {
        panic!(
            "WebGPU has nothing like `{name}`, a {kind:?}: compile the shader with `target = \"wgpu\"`"
        )
    };
    let count = NonZeroU32::new(slot.count()).filter(|_| sizing != Sizing::Single);
    wgpu::BindGroupLayoutEntry { binding, visibility: visibility(&slot.binding), ty, count }
}

fn is_writable(binding: &Binding) -> bool {
    matches!(binding.access, Access::Write | Access::ReadWrite)
}

/// Writable storage in a vertex shader needs a feature, so a declaration that only came with a shared include does not
/// count there.
fn visibility(binding: &Binding) -> ShaderStages {
    let flag = |stage: Stage| match stage {
        Stage::Vertex if is_writable(binding) && !binding.used_stages.contains(stage) => {
            ShaderStages::NONE
        }
        Stage::Vertex => ShaderStages::VERTEX,
        Stage::Fragment => ShaderStages::FRAGMENT,
        Stage::Compute => ShaderStages::COMPUTE,
        _ => {
            panic!("wgpu takes no {stage:?} shaders in SPIR-V, and one declares `{}`", binding.name)
        }
    };
    binding.stages.iter().map(flag).fold(ShaderStages::NONE, |all, stage| all | stage)
}

fn binding_type(layout: &PipelineLayout, slot: &Slot) -> Option<BindingType> {
    let binding = &slot.binding;
    // wgpu refuses a minimum below its own size of the block, which it rounds up by WGSL's rules. Without a minimum it
    // checks each buffer when it is used.
    let min_binding_size = binding.min_size.filter(|size| size % 16 == 0).and_then(NonZeroU64::new);
    let buffer =
        |ty| BindingType::Buffer { ty, has_dynamic_offset: slot.is_dynamic, min_binding_size };
    Some(match (binding.kind, binding.image) {
        (BindingKind::UniformBuffer, _) => buffer(BufferBindingType::Uniform),
        (BindingKind::StorageBuffer, _) => {
            buffer(BufferBindingType::Storage { read_only: !is_writable(binding) })
        }
        (BindingKind::Sampler, _) => BindingType::Sampler(sampler_type(layout, slot)),
        (BindingKind::SampledImage, Some(image)) => BindingType::Texture {
            sample_type: sample_type(slot, image),
            view_dimension: view_dimension(image)?,
            multisampled: image.multisampled,
        },
        (BindingKind::StorageImage, Some(image)) => BindingType::StorageTexture {
            access: match binding.access {
                Access::None | Access::Read => StorageTextureAccess::ReadOnly,
                Access::Write => StorageTextureAccess::WriteOnly,
                Access::ReadWrite => StorageTextureAccess::ReadWrite,
            },
            format: storage_format(image.format?)?,
            view_dimension: view_dimension(image)?,
        },
        _ => return None,
    })
}

/// A sampler that was split from a texture filters only if that texture allows it.
fn sampler_type(layout: &PipelineLayout, sampler: &Slot) -> SamplerBindingType {
    let Binding { name, set, comparison, .. } = sampler.binding;
    let texture =
        layout.set(set).find(|slot| name.strip_suffix("_sampler") == Some(slot.binding.name));
    // A multisampled texture is never sampled, so any sampler will do beside it.
    let forbids = |slot: &Slot| {
        !slot.is_filterable || slot.binding.image.is_some_and(|it| it.scalar != Scalar::F32)
    };
    if comparison {
        SamplerBindingType::Comparison
    } else if !sampler.is_filterable || texture.is_some_and(forbids) {
        SamplerBindingType::NonFiltering
    } else {
        SamplerBindingType::Filtering
    }
}

fn sample_type(slot: &Slot, image: Image) -> TextureSampleType {
    match image.scalar {
        _ if slot.binding.comparison => TextureSampleType::Depth,
        Scalar::I32 => TextureSampleType::Sint,
        Scalar::U32 => TextureSampleType::Uint,
        _ => TextureSampleType::Float { filterable: slot.is_filterable && !image.multisampled },
    }
}

fn view_dimension(image: Image) -> Option<TextureViewDimension> {
    Some(match (image.dimension, image.arrayed) {
        (Dimension::D1, false) => TextureViewDimension::D1,
        (Dimension::D2, false) => TextureViewDimension::D2,
        (Dimension::D2, true) => TextureViewDimension::D2Array,
        (Dimension::D3, false) => TextureViewDimension::D3,
        (Dimension::Cube, false) => TextureViewDimension::Cube,
        (Dimension::Cube, true) => TextureViewDimension::CubeArray,
        _ => return None,
    })
}

#[rustfmt::skip]
fn storage_format(qualifier: &str) -> Option<TextureFormat> {
    use TextureFormat::*;
    Some(match qualifier {
        "r8" => R8Unorm, "r8_snorm" => R8Snorm, "r8ui" => R8Uint, "r8i" => R8Sint,
        "rg8" => Rg8Unorm, "rg8_snorm" => Rg8Snorm, "rg8ui" => Rg8Uint, "rg8i" => Rg8Sint,
        "rgba8" => Rgba8Unorm, "rgba8_snorm" => Rgba8Snorm, "rgba8ui" => Rgba8Uint, "rgba8i" => Rgba8Sint,
        "r16" => R16Unorm, "r16_snorm" => R16Snorm, "r16ui" => R16Uint, "r16i" => R16Sint,
        "rg16" => Rg16Unorm, "rg16_snorm" => Rg16Snorm, "rg16ui" => Rg16Uint, "rg16i" => Rg16Sint,
        "rgba16" => Rgba16Unorm, "rgba16_snorm" => Rgba16Snorm, "rgba16ui" => Rgba16Uint, "rgba16i" => Rgba16Sint,
        "r16f" => R16Float, "rg16f" => Rg16Float, "rgba16f" => Rgba16Float,
        "r32f" => R32Float, "r32ui" => R32Uint, "r32i" => R32Sint,
        "rg32f" => Rg32Float, "rg32ui" => Rg32Uint, "rg32i" => Rg32Sint,
        "rgba32f" => Rgba32Float, "rgba32ui" => Rgba32Uint, "rgba32i" => Rgba32Sint,
        "rgb10_a2" => Rgb10a2Unorm, "rgb10_a2ui" => Rgb10a2Uint, "r11f_g11f_b10f" => Rg11b10Ufloat, "r64ui" => R64Uint,
        _ => return None,
    })
}
