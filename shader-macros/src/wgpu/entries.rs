//! Bind-group layout entries.

use crate::adapters::Slot;
use crate::{
    Access, Binding, BindingKind, Dimension, Image, PipelineLayout, Scalar, Sizing, Stage, Stages,
};
use core::num::{NonZeroU32, NonZeroU64};
use wgpu::{
    BindingType, BufferBindingType, SamplerBindingType, ShaderStages, StorageTextureAccess,
};
use wgpu::{TextureFormat, TextureSampleType, TextureViewDimension};

pub(super) fn entry(layout: &PipelineLayout, slot: &Slot) -> wgpu::BindGroupLayoutEntry {
    let Binding { binding, sizing, .. } = slot.binding;
    let ty = binding_type(layout, slot);
    let count = NonZeroU32::new(slot.count()).filter(|_| sizing != Sizing::Single);
    wgpu::BindGroupLayoutEntry { binding, visibility: visibility(slot), ty, count }
}

/// The slots that a layout has. wgpu forbids arrays and uniform blocks in one set, so where the
/// shaders only declare one of the two kinds, that kind is left out.
pub(super) fn kept(layout: &PipelineLayout, set: u32) -> impl Iterator<Item = &Slot> {
    let is_array = |slot: &Slot| slot.binding.sizing != Sizing::Single;
    let is_block =
        move |slot: &Slot| slot.binding.kind == BindingKind::UniformBuffer && !is_array(slot);
    let is_declared = |kind: &dyn Fn(&Slot) -> bool| layout.set(set).any(kind);
    let is_used = |kind: &dyn Fn(&Slot) -> bool| {
        layout.set(set).any(|slot| kind(slot) && slot.binding.used_stages != Stages::NONE)
    };
    let drops_arrays = is_declared(&is_block) && !is_used(&is_array);
    let drops_blocks = is_used(&is_array) && !is_used(&is_block);
    let is_dropped = move |slot| drops_arrays && is_array(slot) || drops_blocks && is_block(slot);
    layout.set(set).filter(move |slot| !is_dropped(slot))
}

/// What decides an entry's access and comparison. wgpu wants them exactly as the modules have them,
/// and a module has only what it uses.
fn decisive(slot: &Slot) -> &Binding {
    slot.as_used.as_ref().unwrap_or(&slot.binding)
}

pub(super) fn is_writable(slot: &Slot) -> bool {
    matches!(decisive(slot).access, Access::Write | Access::ReadWrite)
}

/// The stages that declare the binding. wgpu needs a feature for writable storage in a vertex
/// shader, so that stage is left out if it only declares such a resource, as through a shared
/// include.
pub(super) fn visibility(slot: &Slot) -> ShaderStages {
    let binding = &slot.binding;
    let flag = |stage: Stage| match stage {
        Stage::Vertex if is_writable(slot) && !binding.used_stages.contains(stage) => {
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

pub(super) fn binding_type(layout: &PipelineLayout, slot: &Slot) -> BindingType {
    let Binding { name, kind, .. } = slot.binding;
    known_type(layout, slot).unwrap_or_else(|| {
        panic!(
            "WebGPU has nothing like `{name}`, a {kind:?}: \
             compile the shader with `target = \"wgpu\"`"
        )
    })
}

fn known_type(layout: &PipelineLayout, slot: &Slot) -> Option<BindingType> {
    let binding = &slot.binding;
    // wgpu refuses a minimum below its own size of the block, which it rounds up by WGSL's rules.
    // Without a minimum it checks each buffer when it is used.
    let min_binding_size = binding.min_size.filter(|size| size % 16 == 0).and_then(NonZeroU64::new);
    let buffer =
        |ty| BindingType::Buffer { ty, has_dynamic_offset: slot.is_dynamic, min_binding_size };
    Some(match (binding.kind, binding.image) {
        (BindingKind::UniformBuffer, _) => buffer(BufferBindingType::Uniform),
        (BindingKind::StorageBuffer, _) => {
            buffer(BufferBindingType::Storage { read_only: !is_writable(slot) })
        }
        (BindingKind::Sampler, _) => BindingType::Sampler(sampler_type(layout, slot)),
        (BindingKind::SampledImage, Some(image)) => BindingType::Texture {
            sample_type: sample_type(slot, image),
            view_dimension: view_dimension(image)?,
            multisampled: image.multisampled,
        },
        (BindingKind::StorageImage, Some(image)) => BindingType::StorageTexture {
            access: match decisive(slot).access {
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
    let Binding { name, set, .. } = sampler.binding;
    let texture =
        layout.set(set).find(|slot| name.strip_suffix("_sampler") == Some(slot.binding.name));
    // A multisampled texture forbids nothing, because it is only ever fetched from.
    let forbids = |slot: &Slot| {
        !slot.is_filterable || slot.binding.image.is_some_and(|it| it.scalar != Scalar::F32)
    };
    if decisive(sampler).comparison {
        SamplerBindingType::Comparison
    } else if !sampler.is_filterable || texture.is_some_and(forbids) {
        SamplerBindingType::NonFiltering
    } else {
        SamplerBindingType::Filtering
    }
}

fn sample_type(slot: &Slot, image: Image) -> TextureSampleType {
    match image.scalar {
        _ if decisive(slot).comparison => TextureSampleType::Depth,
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

fn storage_format(qualifier: &str) -> Option<TextureFormat> {
    Some(match qualifier {
        "r8" => TextureFormat::R8Unorm,
        "r8_snorm" => TextureFormat::R8Snorm,
        "r8ui" => TextureFormat::R8Uint,
        "r8i" => TextureFormat::R8Sint,
        "rg8" => TextureFormat::Rg8Unorm,
        "rg8_snorm" => TextureFormat::Rg8Snorm,
        "rg8ui" => TextureFormat::Rg8Uint,
        "rg8i" => TextureFormat::Rg8Sint,
        "rgba8" => TextureFormat::Rgba8Unorm,
        "rgba8_snorm" => TextureFormat::Rgba8Snorm,
        "rgba8ui" => TextureFormat::Rgba8Uint,
        "rgba8i" => TextureFormat::Rgba8Sint,
        "r16" => TextureFormat::R16Unorm,
        "r16_snorm" => TextureFormat::R16Snorm,
        "r16ui" => TextureFormat::R16Uint,
        "r16i" => TextureFormat::R16Sint,
        "rg16" => TextureFormat::Rg16Unorm,
        "rg16_snorm" => TextureFormat::Rg16Snorm,
        "rg16ui" => TextureFormat::Rg16Uint,
        "rg16i" => TextureFormat::Rg16Sint,
        "rgba16" => TextureFormat::Rgba16Unorm,
        "rgba16_snorm" => TextureFormat::Rgba16Snorm,
        "rgba16ui" => TextureFormat::Rgba16Uint,
        "rgba16i" => TextureFormat::Rgba16Sint,
        "r16f" => TextureFormat::R16Float,
        "rg16f" => TextureFormat::Rg16Float,
        "rgba16f" => TextureFormat::Rgba16Float,
        "r32f" => TextureFormat::R32Float,
        "r32ui" => TextureFormat::R32Uint,
        "r32i" => TextureFormat::R32Sint,
        "rg32f" => TextureFormat::Rg32Float,
        "rg32ui" => TextureFormat::Rg32Uint,
        "rg32i" => TextureFormat::Rg32Sint,
        "rgba32f" => TextureFormat::Rgba32Float,
        "rgba32ui" => TextureFormat::Rgba32Uint,
        "rgba32i" => TextureFormat::Rgba32Sint,
        "rgb10_a2" => TextureFormat::Rgb10a2Unorm,
        "rgb10_a2ui" => TextureFormat::Rgb10a2Uint,
        "r11f_g11f_b10f" => TextureFormat::Rg11b10Ufloat,
        "r64ui" => TextureFormat::R64Uint,
        _ => return None,
    })
}
