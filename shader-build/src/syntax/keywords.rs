//! The words that are not names. Type names are not among them: the checker knows those.

use super::ast::{Jump, Keyword};
use super::classes::Class;
use crate::language::Extension::*;
use crate::language::Gate;

pub(super) struct Word {
    pub class: Class,
    pub meaning: Meaning,
    /// Where it is not provided, the word is an ordinary name, unless `reserved` is.
    pub gate: Gate,
    pub reserved: Gate,
}

#[derive(Clone, Copy)]
pub(super) enum Meaning {
    /// The class says it all.
    None,
    Qualifier(Keyword),
    Jump(Jump),
    Bool(bool),
}

const NEVER: Gate = Gate::extension(&[]);
/// Every version of GLSL ES.
const ES: Gate = Gate::since(u16::MAX, 0);
const IMAGES: Gate =
    Gate::since(420, 310).or(&[ARB_shader_image_load_store, ARB_shader_storage_buffer_object]);
const RAYS: Gate = Gate::extension(&[EXT_ray_tracing]);
const MESHES: Gate = Gate::extension(&[EXT_mesh_shader]);
const SCOPES: Gate = Gate::extension(&[KHR_memory_scope_semantics]);
const PATCH: Gate = Gate::since(400, 320).or(&[
    ARB_tessellation_shader,
    EXT_tessellation_shader,
    OES_tessellation_shader,
]);
const SAMPLE: Gate =
    Gate::since(400, 320).or(&[ARB_gpu_shader5, OES_shader_multisample_interpolation]);
const PRECISE: Gate =
    Gate::since(400, 320).or(&[ARB_gpu_shader5, EXT_gpu_shader5, OES_gpu_shader5]);

const fn word(class: Class) -> Word {
    Word { class, meaning: Meaning::None, gate: Gate::ALWAYS, reserved: NEVER }
}

const fn qualifier(keyword: Keyword) -> Word {
    let class = match keyword {
        Keyword::LowP | Keyword::MediumP | Keyword::HighP => Class::PrecisionQualifier,
        Keyword::NonUniform => Class::NonUniform,
        Keyword::Shared => Class::Shared,
        _ => Class::Qualifier,
    };
    Word { meaning: Meaning::Qualifier(keyword), ..word(class) }
}

const fn jump(jump: Jump) -> Word {
    Word { meaning: Meaning::Jump(jump), ..word(Class::Jump) }
}

const fn reserved(reserved: Gate) -> Word {
    Word { reserved, gate: NEVER, ..word(Class::Name) }
}

impl Word {
    const fn when(self, gate: Gate) -> Self {
        Self { gate, ..self }
    }

    /// Reserved in GLSL ES wherever it is not provided.
    const fn es_reserved(self) -> Self {
        Self { reserved: ES, ..self }
    }
}

/// A match on bytes becomes a decision tree, which is quick even unoptimised.
macro_rules! words {
    ($($($text:literal)|+ => $word:expr,)*) => {
        pub(super) fn find(text: &str) -> Option<&'static Word> {
            match text.as_bytes() {
                $($($text)|+ => Some(&const { $word }),)*
                _ => None,
            }
        }
    };
}

words! {
    b"if" => word(Class::If),
    b"else" => word(Class::Else),
    b"for" => word(Class::For),
    b"while" => word(Class::While),
    b"do" => word(Class::Do),
    b"switch" => word(Class::Switch),
    b"case" => word(Class::Case),
    b"default" => word(Class::Default),
    b"return" => word(Class::Return),
    b"struct" => word(Class::Struct),
    b"layout" => word(Class::Layout),
    b"precision" => word(Class::Precision),
    b"coopmat" => word(Class::CooperativeMatrix).when(Gate::extension(&[KHR_cooperative_matrix])),
    b"true" => Word { meaning: Meaning::Bool(true), ..word(Class::Literal) },
    b"false" => Word { meaning: Meaning::Bool(false), ..word(Class::Literal) },

    b"break" => jump(Jump::Break),
    b"continue" => jump(Jump::Continue),
    b"discard" => jump(Jump::Discard),
    b"demote" => jump(Jump::Demote).when(Gate::extension(&[EXT_demote_to_helper_invocation])),
    b"terminateInvocation" => jump(Jump::TerminateInvocation).when(Gate::extension(&[EXT_terminate_invocation])),
    b"ignoreIntersectionEXT" => jump(Jump::IgnoreIntersection).when(RAYS),
    b"terminateRayEXT" => jump(Jump::TerminateRay).when(RAYS),

    b"const" => qualifier(Keyword::Const),
    b"in" => qualifier(Keyword::In),
    b"out" => qualifier(Keyword::Out),
    b"inout" => qualifier(Keyword::InOut),
    b"attribute" => qualifier(Keyword::Attribute).when(Gate::desktop(0)).es_reserved(),
    b"varying" => qualifier(Keyword::Varying).when(Gate::desktop(0)).es_reserved(),
    b"uniform" => qualifier(Keyword::Uniform),
    b"buffer" => qualifier(Keyword::Buffer).when(Gate::since(430, 310).or(&[ARB_shader_storage_buffer_object])),
    b"shared" => qualifier(Keyword::Shared),
    b"rayPayloadEXT" => qualifier(Keyword::RayPayload).when(RAYS),
    b"rayPayloadInEXT" => qualifier(Keyword::RayPayloadIn).when(RAYS),
    b"hitAttributeEXT" => qualifier(Keyword::HitAttribute).when(RAYS),
    b"callableDataEXT" => qualifier(Keyword::CallableData).when(RAYS),
    b"callableDataInEXT" => qualifier(Keyword::CallableDataIn).when(RAYS),
    b"taskPayloadSharedEXT" => qualifier(Keyword::TaskPayloadShared).when(MESHES),
    b"centroid" => qualifier(Keyword::Centroid),
    b"sample" => qualifier(Keyword::Sample).when(SAMPLE).es_reserved(),
    b"patch" => qualifier(Keyword::Patch).when(PATCH).es_reserved(),
    b"perprimitiveEXT" => qualifier(Keyword::PerPrimitive).when(MESHES),
    b"pervertexEXT" => qualifier(Keyword::PerVertex).when(Gate::extension(&[EXT_fragment_shader_barycentric])),
    b"smooth" => qualifier(Keyword::Smooth),
    b"flat" => qualifier(Keyword::Flat),
    b"noperspective" => qualifier(Keyword::NoPerspective).when(Gate::desktop(0)).es_reserved(),
    b"invariant" => qualifier(Keyword::Invariant),
    b"precise" => qualifier(Keyword::Precise).when(PRECISE).es_reserved(),
    b"nonuniformEXT" => qualifier(Keyword::NonUniform).when(Gate::extension(&[EXT_nonuniform_qualifier])),
    b"coherent" => qualifier(Keyword::Coherent).when(IMAGES),
    b"devicecoherent" => qualifier(Keyword::DeviceCoherent).when(SCOPES),
    b"queuefamilycoherent" => qualifier(Keyword::QueueFamilyCoherent).when(SCOPES),
    b"workgroupcoherent" => qualifier(Keyword::WorkgroupCoherent).when(SCOPES),
    b"subgroupcoherent" => qualifier(Keyword::SubgroupCoherent).when(SCOPES),
    b"shadercallcoherent" => qualifier(Keyword::ShaderCallCoherent).when(RAYS),
    b"nonprivate" => qualifier(Keyword::NonPrivate).when(SCOPES),
    b"volatile" => Word { reserved: Gate::ALWAYS, ..qualifier(Keyword::Volatile).when(IMAGES) },
    b"restrict" => qualifier(Keyword::Restrict).when(IMAGES),
    b"readonly" => qualifier(Keyword::ReadOnly).when(IMAGES),
    b"writeonly" => qualifier(Keyword::WriteOnly).when(IMAGES),
    b"lowp" => qualifier(Keyword::LowP),
    b"mediump" => qualifier(Keyword::MediumP),
    b"highp" => qualifier(Keyword::HighP),

    b"subroutine" => reserved(Gate::since(400, 0)),
    b"resource" => reserved(Gate::since(420, 0)),
    b"active" | b"asm" | b"cast" | b"class" | b"common" | b"enum" | b"extern" | b"external" | b"filter" | b"fixed"
    | b"fvec2" | b"fvec3" | b"fvec4" | b"goto" | b"half" | b"hvec2" | b"hvec3" | b"hvec4" | b"inline" | b"input"
    | b"interface" | b"long" | b"namespace" | b"noinline" | b"output" | b"partition" | b"public" | b"sampler3DRect"
    | b"short" | b"sizeof" | b"static" | b"superp" | b"template" | b"this" | b"typedef" | b"union" | b"unsigned"
    | b"using" => reserved(Gate::ALWAYS),
}
