//! Descriptors, push constants and shader records.

use spirv::{Decoration, ImageFormat, Op, StorageClass};

use super::structs::{Role, Structs};
use super::{Context, NOWHERE, Result, Variable, at_most, types};
use crate::interface::reflect::{Block, Dimension, Image, Length, Resource, ResourceKind, Scalar};
use crate::language::layout_qualifiers::MAX_SET;
use crate::language::{self, Dim, FORMATS, ImageClass, OpaqueType};
use crate::spv::read::{ForeignModule, Subject};

pub(super) fn resource(
    context: &Context<'_>,
    variable: &Variable,
    class: StorageClass,
    structs: &mut Structs<'_>,
) -> Result<Resource> {
    let module = context.module;
    let literal = |decoration| module.literal(variable.id, decoration);
    let (Some(set), Some(binding)) =
        (literal(Decoration::DescriptorSet), literal(Decoration::Binding))
    else {
        return Err("the descriptor set or the binding is missing".to_owned());
    };
    let (element, count) = descriptors(context, variable.ty)?;
    let (op, members) = module.declaration(element);
    let is_block = matches!(class, StorageClass::Uniform | StorageClass::StorageBuffer);
    context.spend(size_of::<Resource>() + members.len())?;
    let is_declared = |decoration| {
        let of_member = |index| module.has(Subject::member(element, index), decoration);
        module.has(variable.id, decoration) || is_block && (0..members.len()).all(of_member)
    };
    let made_up_name = format!("set{set}_binding{binding}");
    let mut resource = Resource {
        name: made_up_name,
        type_name: String::new(),
        set: at_most("descriptor set", set, MAX_SET)?,
        binding,
        automatic: false,
        kind: ResourceKind::UniformBuffer,
        count,
        implied_count: None,
        readable: !is_declared(Decoration::NonReadable),
        writable: false,
        used: variable.is_used,
        block: None,
        image: None,
        comparison: variable.is_compared,
        input_attachment_index: literal(Decoration::InputAttachmentIndex),
        origin: NOWHERE,
        id: None,
        is_split_sampler: false,
    };
    let name = context.names.variable(variable.id);
    match op {
        _ if is_block => {
            let mut role = Role::Uniform;
            if class == StorageClass::StorageBuffer || module.has(element, Decoration::BufferBlock)
            {
                role = Role::Storage;
                resource.kind = ResourceKind::StorageBuffer;
            }
            let block = structs.block(element, role, name.as_ref().unwrap_or(&resource.name))?;
            resource.block = Some(block.index);
            resource.type_name = block.name;
            // A GLSL block without an instance name goes by its own.
            resource.name = context.names.structure(element).unwrap_or(resource.name);
        }
        Op::TypeSampler => {
            resource.kind = ResourceKind::Sampler;
            resource.type_name =
                if variable.is_compared { "samplerShadow" } else { "sampler" }.into();
        }
        Op::TypeAccelerationStructureKHR => {
            resource.kind = ResourceKind::AccelerationStructure;
            resource.type_name = OpaqueType::AccelerationStructure.spelling().to_owned();
        }
        Op::TypeTensorARM => {
            resource.kind = ResourceKind::Tensor;
            resource.type_name = tensor_name(context, members).unwrap_or("tensorARM".into());
        }
        _ => describe_image(module, element, &mut resource)
            .ok_or("the type has no kind of descriptor that is known here")?,
    }
    resource.name = name.unwrap_or(resource.name);
    context.spend(resource.name.len() + resource.type_name.len())?;

    resource.writable = resource.kind.is_storage() && !is_declared(Decoration::NonWritable);
    Ok(resource)
}

/// `None` for a tensor that GLSL cannot spell, such as one without a rank.
fn tensor_name(context: &Context<'_>, operands: &[u32]) -> Option<String> {
    let &[element, rank, ..] = operands else { return None };
    let element = types::any_scalar(context.module, element)?.spelling().0;
    let Ok(Length::Fixed(rank)) = context.constants.length(rank) else { return None };
    Some(format!("tensorARM<{element}, {rank}>"))
}

/// The type under any arrays, and the length of those as one.
fn descriptors(context: &Context<'_>, mut ty: u32) -> Result<(u32, Option<Length>)> {
    let mut count = None;
    while let (Op::TypeArray | Op::TypeRuntimeArray, &[element, ref length @ ..]) =
        context.module.declaration(ty)
    {
        context.spend(1)?;
        let inner =
            length.first().map_or(Ok(Length::Runtime), |&it| context.constants.length(it))?;
        count = Some(match count {
            Some(outer) => product(outer, inner).ok_or("the array has too many descriptors")?,
            None => inner,
        });
        ty = element;
    }
    Ok((ty, count))
}

fn product(outer: Length, inner: Length) -> Option<Length> {
    use Length::{Fixed, Runtime, Specialized};
    Some(match (outer, inner) {
        (Runtime, _) | (_, Runtime) => Runtime,
        (Fixed(a), Fixed(b)) => Fixed(a.checked_mul(b)?),
        (Fixed(a) | Specialized { default: a, .. }, Fixed(b) | Specialized { default: b, .. }) => {
            Specialized { default: a.checked_mul(b)?, id: None }
        }
    })
}

/// Fills in what the type of an image or a combined sampler says. `None` for any other type.
fn describe_image(module: &ForeignModule<'_>, ty: u32, resource: &mut Resource) -> Option<()> {
    let (is_combined, ty) = match module.declaration(ty) {
        (Op::TypeSampledImage, &[image]) => (true, image),
        _ => (false, ty),
    };
    let (Op::TypeImage, &[texel, dim, depth, arrayed, multisampled, sampled, format, ..]) =
        module.declaration(ty)
    else {
        return None;
    };
    let (dim, dimension) = match spirv::Dim::from_u32(dim)? {
        spirv::Dim::Dim1D => (Dim::D1, Dimension::D1),
        spirv::Dim::Dim2D => (Dim::D2, Dimension::D2),
        spirv::Dim::Dim3D => (Dim::D3, Dimension::D3),
        spirv::Dim::DimCube => (Dim::Cube, Dimension::Cube),
        spirv::Dim::DimRect => (Dim::Rect, Dimension::D2),
        spirv::Dim::DimBuffer => (Dim::Buffer, Dimension::Buffer),
        spirv::Dim::DimSubpassData => (Dim::D2, Dimension::Subpass),
        spirv::Dim::DimTileImageDataEXT => return None,
    };
    let class = match sampled {
        _ if dimension == Dimension::Subpass => ImageClass::Subpass,
        _ if is_combined => ImageClass::Combined,
        2 => ImageClass::Storage,
        _ => ImageClass::Texture,
    };
    let scalar = types::scalar(module, texel).filter(|&scalar| scalar != Scalar::Bool)?;
    let arrayed = arrayed != 0;
    let multisampled = multisampled != 0;
    // 2 means that the type does not say. Only the shader's use of the image does then.
    resource.comparison |= depth == 1;
    let shadow = resource.comparison && is_combined;
    let image = language::Image { class, scalar, dim, arrayed, multisampled, shadow };
    resource.kind = ResourceKind::of_image(image);
    resource.type_name = image.spelling();
    let format = ImageFormat::from_u32(format).filter(|_| class == ImageClass::Storage);
    let format =
        FORMATS.iter().find(|row| Some(row.spirv) == format).map(|row| row.name.to_owned());
    resource.image = Some(Image { dimension, arrayed, multisampled, scalar, format });
    Some(())
}

/// Push constants or a shader record. `None` if the block has no members.
pub(super) fn block(
    context: &Context<'_>,
    variable: &Variable,
    class: StorageClass,
    structs: &mut Structs<'_>,
) -> Result<Option<Block>> {
    let (role, made_up_name) = match class {
        StorageClass::PushConstant => (Role::PushConstants, "PushConstants"),
        _ => (Role::Storage, "ShaderRecord"),
    };
    let block = structs.block(variable.ty, role, made_up_name)?;
    let Some(bytes) = block.bytes else { return Ok(None) };
    let offset = bytes.start / 4 * 4;
    Ok(Some(Block {
        name: context.names.variable(variable.id).unwrap_or(block.name),
        block: block.index,
        offset,
        size: bytes.end.next_multiple_of(4) - offset,
        used: variable.is_used,
    }))
}
