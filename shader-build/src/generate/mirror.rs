//! The names in shader-macros of the enums that both crates have.
//!
//! Neither crate depends on the other. A test holds the variants of the two sides together.

use crate::interface::reflect::{Dimension, ResourceKind, Scalar};
use crate::language::Stage;

/// The names of a stage in `sm::Stage` and in `sm::Stages`.
pub(super) struct StageNames {
    pub variant: &'static str,
    pub constant: &'static str,
}

pub(super) fn stage(stage: Stage) -> StageNames {
    let (variant, constant) = match stage {
        Stage::Vertex => ("Vertex", "VERTEX"),
        Stage::TessellationControl => ("TessellationControl", "TESSELLATION_CONTROL"),
        Stage::TessellationEvaluation => ("TessellationEvaluation", "TESSELLATION_EVALUATION"),
        Stage::Geometry => ("Geometry", "GEOMETRY"),
        Stage::Task => ("Task", "TASK"),
        Stage::Mesh => ("Mesh", "MESH"),
        Stage::Fragment => ("Fragment", "FRAGMENT"),
        Stage::Compute => ("Compute", "COMPUTE"),
        Stage::RayGeneration => ("RayGeneration", "RAY_GENERATION"),
        Stage::Intersection => ("Intersection", "INTERSECTION"),
        Stage::AnyHit => ("AnyHit", "ANY_HIT"),
        Stage::ClosestHit => ("ClosestHit", "CLOSEST_HIT"),
        Stage::Miss => ("Miss", "MISS"),
        Stage::Callable => ("Callable", "CALLABLE"),
    };
    StageNames { variant, constant }
}

/// A variant of `sm::BindingKind`.
pub(super) fn binding_kind(kind: ResourceKind) -> &'static str {
    match kind {
        ResourceKind::Sampler => "Sampler",
        ResourceKind::CombinedImageSampler => "CombinedImageSampler",
        ResourceKind::SampledImage => "SampledImage",
        ResourceKind::StorageImage => "StorageImage",
        ResourceKind::UniformTexelBuffer => "UniformTexelBuffer",
        ResourceKind::StorageTexelBuffer => "StorageTexelBuffer",
        ResourceKind::UniformBuffer => "UniformBuffer",
        ResourceKind::StorageBuffer => "StorageBuffer",
        ResourceKind::InputAttachment => "InputAttachment",
        ResourceKind::Tensor => "Tensor",
        ResourceKind::AccelerationStructure => "AccelerationStructure",
    }
}

/// A path to a variant of `sm::Dimension`.
pub(super) fn dimension(dimension: Dimension) -> &'static str {
    match dimension {
        Dimension::D1 => "sm::Dimension::D1",
        Dimension::D2 => "sm::Dimension::D2",
        Dimension::D3 => "sm::Dimension::D3",
        Dimension::Cube => "sm::Dimension::Cube",
        Dimension::Buffer => "sm::Dimension::Buffer",
        Dimension::Subpass => "sm::Dimension::Subpass",
    }
}

/// A path to a variant of `sm::Scalar`.
pub(super) fn scalar(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "sm::Scalar::Bool",
        Scalar::I8 => "sm::Scalar::I8",
        Scalar::U8 => "sm::Scalar::U8",
        Scalar::I16 => "sm::Scalar::I16",
        Scalar::U16 => "sm::Scalar::U16",
        Scalar::I32 => "sm::Scalar::I32",
        Scalar::U32 => "sm::Scalar::U32",
        Scalar::I64 => "sm::Scalar::I64",
        Scalar::U64 => "sm::Scalar::U64",
        Scalar::F16 => "sm::Scalar::F16",
        Scalar::F32 => "sm::Scalar::F32",
        Scalar::F64 => "sm::Scalar::F64",
        Scalar::BF16 => "sm::Scalar::BF16",
        Scalar::E5M2 => "sm::Scalar::E5M2",
        Scalar::E4M3 => "sm::Scalar::E4M3",
        Scalar::E3M2 => "sm::Scalar::E3M2",
        Scalar::E2M3 => "sm::Scalar::E2M3",
        Scalar::E2M1 => "sm::Scalar::E2M1",
        Scalar::UE8M0 => "sm::Scalar::UE8M0",
        Scalar::MXInt8 => "sm::Scalar::MXInt8",
    }
}
