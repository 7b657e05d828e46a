//! The rows of the storages: where a variable lives, and what it may do there.

use spirv::Capability::{self, *};
use spirv::StorageClass;

use super::Stage::{self, *};
use super::Stages;
use super::builtins::{RAY_TRACING, TRACERS, WORKGROUP};
use super::needs::{self, Need, capability};

pub(crate) struct StorageRow {
    /// Its class in SPIR-V. Opaque variables, and buffers before SPIR-V 1.3, have another.
    pub class: StorageClass,
    /// The stages that can declare a variable with it.
    pub stages: Stages,
    pub needs: &'static [Need],
    /// What holding 8-bit and 16-bit scalars needs. `None` where that is what computing with them
    /// needs.
    pub narrow: [Option<Need>; 2],
    /// The stages that cannot write to it, and what messages call such a variable.
    pub read_only: Option<(Stages, &'static str)>,
    /// The stages that can declare such a variable and not use it, and the message for a use.
    pub unusable: Option<(Stages, &'static str)>,
    /// Set if a shader can have only one such variable, to what messages call it.
    pub single: Option<&'static str>,
    /// Whether the application sees the memory, and so its layout.
    pub is_laid_out: bool,
    /// Whether atomic functions and cooperative matrices can address it.
    pub is_addressable: bool,
    /// For what a call passes to another shader: the storage among whose locations it is numbered.
    pub payload_space: Option<Storage>,
}

const PIPELINE: Stages =
    Stages::of(&[Vertex, TessellationControl, TessellationEvaluation, Stage::Geometry, Fragment]);
const HITS: Stages = Stages::of(&[AnyHit, ClosestHit]);
const VARIABLE: &str = "variable with this storage qualifier";

const fn row(class: StorageClass, stages: Stages) -> StorageRow {
    StorageRow {
        class,
        stages,
        needs: &[],
        narrow: [None, None],
        read_only: None,
        unusable: None,
        single: None,
        is_laid_out: false,
        is_addressable: false,
        payload_space: None,
    }
}

const fn varying(class: StorageClass, stages: Stages) -> StorageRow {
    StorageRow { narrow: [None, Some(bits_16(StorageInputOutput16))], ..row(class, stages) }
}

const fn laid_out(class: StorageClass, stages: Stages) -> StorageRow {
    StorageRow { is_laid_out: true, ..row(class, stages) }
}

const fn ray(class: StorageClass, stages: Stages) -> StorageRow {
    row(class, stages).needs(&[needs::RAY_PIPELINES])
}

const fn payload(class: StorageClass, space: Storage, stages: Stages) -> StorageRow {
    StorageRow { payload_space: Some(space), ..ray(class, stages) }
}

const fn hit_object(class: StorageClass, space: Storage) -> StorageRow {
    payload(class, space, TRACERS)
}

const fn heap() -> StorageRow {
    laid_out(StorageClass::UniformConstant, Stages::ALL).read_only(Stages::ALL, "in a heap")
}

const fn bits_8(which: Capability) -> Need {
    capability(which).of("SPV_KHR_8bit_storage").core_in(5)
}

const fn bits_16(which: Capability) -> Need {
    capability(which).of("SPV_KHR_16bit_storage").core_in(3)
}

impl StorageRow {
    const fn needs(self, needs: &'static [Need]) -> Self {
        Self { needs, ..self }
    }

    const fn narrow(self, bits_8: Need, bits_16: Need) -> Self {
        Self { narrow: [Some(bits_8), Some(bits_16)], ..self }
    }

    const fn read_only(self, stages: Stages, noun: &'static str) -> Self {
        Self { read_only: Some((stages, noun)), ..self }
    }

    const fn unusable(self, stages: Stages, message: &'static str) -> Self {
        Self { unusable: Some((stages, message)), ..self }
    }

    const fn single(self, noun: &'static str) -> Self {
        Self { single: Some(noun), ..self }
    }

    const fn addressable(self) -> Self {
        Self { is_addressable: true, ..self }
    }
}

macro_rules! storages {
    ($($(#[$doc:meta])* $name:ident $(($field:ty))? => $row:expr,)*) => {
        #[derive(Clone, Copy, PartialEq, Debug)]
        pub(crate) enum Storage {
            $($(#[$doc])* $name $(($field))?),*
        }

        impl Storage {
            #[cfg(test)]
            pub const ROWS: &[&StorageRow] = &[$(&$row),*];

            pub const fn row(self) -> &'static StorageRow {
                match self {
                    $(Self::$name { .. } => &const { $row }),*
                }
            }
        }
    };
}

storages! {
    Local => row(StorageClass::Function, Stages::ALL),
    Parameter(Direction) => row(StorageClass::Function, Stages::ALL),
    /// A global without a storage qualifier.
    Private => row(StorageClass::Private, Stages::ALL),
    /// A name for its initialiser, which is a constant or a specialization constant.
    Constant => row(StorageClass::Private, Stages::ALL),
    Input => varying(StorageClass::Input, PIPELINE.or(WORKGROUP).or(RAY_TRACING))
        .read_only(Stages::ALL, "an input"),
    Output => varying(StorageClass::Output, PIPELINE.or(Stages::of(&[Task, Mesh]))),
    /// A `taskNV` block.
    TaskInput => laid_out(StorageClass::Input, Stages::of(&[Mesh]))
        .read_only(Stages::ALL, "an input")
        .single("`taskNV` block"),
    TaskOutput => laid_out(StorageClass::Output, Stages::of(&[Task])).single("`taskNV` block"),
    /// A uniform block, or a variable of an opaque type.
    Uniform => laid_out(StorageClass::Uniform, Stages::ALL)
        .read_only(Stages::ALL, "a uniform")
        .narrow(
            bits_8(UniformAndStorageBuffer8BitAccess),
            bits_16(UniformAndStorageBuffer16BitAccess),
        ),
    Buffer => laid_out(StorageClass::StorageBuffer, Stages::ALL)
        .addressable()
        .narrow(bits_8(StorageBuffer8BitAccess), bits_16(StorageBuffer16BitAccess)),
    PushConstant => laid_out(StorageClass::PushConstant, Stages::ALL)
        .read_only(Stages::ALL, "a push constant")
        .single("push-constant block")
        .narrow(bits_8(StoragePushConstant8), bits_16(StoragePushConstant16)),
    Shared => row(StorageClass::Workgroup, WORKGROUP)
        .addressable()
        .narrow(
            needs::shared_blocks(WorkgroupMemoryExplicitLayout8BitAccessKHR),
            needs::shared_blocks(WorkgroupMemoryExplicitLayout16BitAccessKHR),
        ),
    TaskPayload => row(StorageClass::TaskPayloadWorkgroupEXT, Stages::of(&[Task, Mesh]))
        .needs(&[needs::MESH_SHADING])
        .read_only(Stages::of(&[Mesh]), "the task payload")
        .single(VARIABLE)
        .addressable(),
    ShaderRecord => laid_out(StorageClass::ShaderRecordBufferKHR, RAY_TRACING)
        .needs(&[needs::RAY_PIPELINES])
        .read_only(Stages::ALL, "a shader record")
        .single("shader-record block"),
    // An any-hit shader traces no rays, but may include a file that declares a payload.
    RayPayload => payload(StorageClass::RayPayloadKHR, Storage::RayPayload,
            HITS.or(Stages::of(&[RayGeneration, Miss])))
        .unusable(Stages::of(&[AnyHit]), "an any-hit shader can use only its `rayPayloadInEXT`"),
    RayPayloadIn => payload(StorageClass::IncomingRayPayloadKHR, Storage::RayPayload,
            HITS.or(Stages::of(&[Miss])))
        .single(VARIABLE),
    HitAttribute => ray(StorageClass::HitAttributeKHR, HITS.or(Stages::of(&[Intersection])))
        .read_only(HITS, "a hit attribute")
        .single(VARIABLE),
    CallableData => payload(StorageClass::CallableDataKHR, Storage::CallableData,
            Stages::of(&[RayGeneration, ClosestHit, Miss, Callable])),
    CallableDataIn => payload(StorageClass::IncomingCallableDataKHR, Storage::CallableData,
            Stages::of(&[Callable]))
        .single(VARIABLE),
    HitObjectAttribute =>
        hit_object(StorageClass::HitObjectAttributeEXT, Storage::HitObjectAttribute)
        .needs(&[needs::REORDER]),
    HitObjectAttributeNV =>
        hit_object(StorageClass::HitObjectAttributeNV, Storage::HitObjectAttributeNV)
            .needs(&[needs::REORDER_NV]),
    TileImage => row(StorageClass::TileImageEXT, Stages::of(&[Fragment])),
    /// A block that lies in a descriptor heap, beside the descriptors.
    ResourceHeap => heap(),
    SamplerHeap => heap(),
    /// A class that `spirv_storage_class` names and the language has no word for.
    Spelled(StorageClass) => row(StorageClass::Private, Stages::ALL),
}

impl Storage {
    pub fn is_varying(self) -> bool {
        matches!(self, Self::Input | Self::Output)
    }

    pub fn is_heap(self) -> bool {
        matches!(self, Self::ResourceHeap | Self::SamplerHeap)
    }

    pub fn has_binding(self) -> bool {
        matches!(self, Self::Uniform | Self::Buffer)
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Direction {
    In,
    Out,
    InOut,
}
