//! The rows of the opaque types other than images and samplers.

use spirv::{Capability, Op};

use super::Extension::*;
use super::builtins::RAY_TRACING;
use super::needs::{self, Need, capability};
use super::words::words;
use super::{Gate, Stages};

pub(crate) struct OpaqueRow {
    /// What messages call a value of the type.
    pub noun: &'static str,
    pub kind: OpaqueKind,
    pub gate: Gate,
    /// The instruction that declares the type.
    pub op: Op,
    /// What declaring it needs, each in some stages.
    pub needs: &'static [(Stages, Need)],
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OpaqueKind {
    /// A `uniform` that functions take by value. An instruction may also make one from an address.
    Descriptor { from_address: Option<Op> },
    /// State in an ordinary variable, which cannot be copied and which functions take by pointer.
    Object,
}

const RAY_QUERIES: Need = capability(Capability::RayQueryKHR).of("SPV_KHR_ray_query");

words! {
    enum OpaqueType: OpaqueRow {
        AccelerationStructure b"accelerationStructureEXT" => OpaqueRow {
            noun: "an acceleration structure",
            kind: OpaqueKind::Descriptor {
                from_address: Some(Op::ConvertUToAccelerationStructureKHR),
            },
            gate: Gate::extension(&[EXT_ray_tracing, EXT_ray_query, NV_displacement_micromap]),
            op: Op::TypeAccelerationStructureKHR,
            needs: &[(Stages::ALL.without(RAY_TRACING), RAY_QUERIES)],
        },
        RayQuery b"rayQueryEXT" => OpaqueRow {
            noun: "a ray query",
            kind: OpaqueKind::Object,
            gate: Gate::extension(&[EXT_ray_query]),
            op: Op::TypeRayQueryKHR,
            needs: &[(Stages::ALL, RAY_QUERIES)],
        },
        HitObject b"hitObjectEXT" => OpaqueRow {
            noun: "a hit object",
            kind: OpaqueKind::Object,
            gate: Gate::extension(&[EXT_shader_invocation_reorder]),
            op: Op::TypeHitObjectEXT,
            needs: &[(Stages::ALL, needs::REORDER)],
        },
        HitObjectNV b"hitObjectNV" => OpaqueRow {
            noun: "a hit object",
            kind: OpaqueKind::Object,
            gate: Gate::extension(&[NV_shader_invocation_reorder]),
            op: Op::TypeHitObjectNV,
            needs: &[(Stages::ALL, needs::REORDER_NV)],
        },
    }
}

impl OpaqueType {
    pub fn is_object(self) -> bool {
        matches!(self.row().kind, OpaqueKind::Object)
    }

    /// The instruction that makes a value of the type from a 64-bit address, if there is one.
    pub fn conversion(self) -> Option<Op> {
        match self.row().kind {
            OpaqueKind::Descriptor { from_address } => from_address,
            OpaqueKind::Object => None,
        }
    }
}
