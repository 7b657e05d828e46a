//! The vocabulary in which a built-in variable is written as one row.

pub(super) use spirv::{BuiltIn, Capability};

pub(super) use crate::language::Extension::{self, *};
pub(super) use crate::language::Scalar::*;
pub(super) use crate::language::Stage::*;
use crate::language::builtins::BuiltInFunction;
pub(super) use crate::language::builtins::{FRAGMENT, RAY_TRACING, WORKGROUP};
pub(super) use crate::language::needs::{self, Need, capability};
pub(super) use crate::language::{Gate, Keyword, Keywords, ModeRow, Stages, Storage, Type};
pub(super) use spirv::ExecutionMode;

/// Rows of one name differ in their stages. Rows of one built-in and direction are one variable.
#[derive(Clone, Copy)]
pub(crate) struct BuiltInVariable {
    pub name: &'static str,
    /// The element type, if it has a `length`.
    pub ty: Type,
    pub length: Option<Elements>,
    pub storage: Storage,
    /// `None` for the legacy colour outputs, which are ordinary variables at location 0.
    pub built_in: Option<BuiltIn>,
    pub gate: Gate,
    /// What using it needs.
    pub needs: &'static [Need],
    pub keywords: Keywords,
    /// Set where the name stands for a function of the variable.
    pub view: Option<&'static View>,
    /// The execution mode that mentioning it sets.
    pub mode: Option<ModeRow>,
    /// In which stages, and from which minor version of SPIR-V on, its value can change while an
    /// invocation runs.
    pub volatile: (Stages, u8),
    /// Whether a shader may declare it again outside a block, to give it qualifiers or a size.
    pub is_redeclarable: bool,
    /// Whether its block has it only if the shader names it. A device would take the unwritten
    /// values for those to draw with.
    pub is_optional: bool,
}

/// The length of a built-in array.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Elements {
    Fixed(u32),
    /// A redeclaration or the constant indices decide, up to `gl_MaxClipDistances`.
    Distances,
    /// One bit for each sample. GLSL ES has one word, and elsewhere the indices decide.
    SampleMask,
    /// One for each primitive of a mesh shader, which must make primitives of this kind.
    Primitives(ExecutionMode),
    /// One for each corner of each primitive.
    Indices,
    /// One for each view, or one bit for each viewport. The constant indices decide.
    Viewports,
}

/// A call that turns a variable into the value that its name stands for.
pub(crate) struct View {
    pub function: &'static BuiltInFunction,
    /// The components that are passed, or none for the whole variable.
    pub swizzle: &'static [u8],
    pub result: Type,
}

pub(super) const VERTEX: Stages = Stages::of(&[Vertex]);
pub(super) const CONTROL: Stages = Stages::of(&[TessellationControl]);
pub(super) const EVALUATION: Stages = Stages::of(&[TessellationEvaluation]);
pub(super) const TESSELLATION: Stages = CONTROL.or(EVALUATION);
pub(super) const GEOMETRY: Stages = Stages::of(&[Geometry]);
pub(super) const LAST_BEFORE_FRAGMENTS: Stages = VERTEX.or(EVALUATION).or(GEOMETRY);
pub(super) const MESH: Stages = Stages::of(&[Mesh]);
pub(super) const MESHING: Stages = Stages::of(&[Task, Mesh]);
pub(super) const GRAPHICS: Stages = VERTEX.or(TESSELLATION).or(GEOMETRY).or(MESH).or(FRAGMENT);
pub(super) const HITS: Stages = Stages::of(&[AnyHit, ClosestHit]);
pub(super) const OBJECTS: Stages = HITS.or(Stages::of(&[Intersection]));
pub(super) const RAYS: Stages = OBJECTS.or(Stages::of(&[Miss]));
/// The stages whose invocations may move to another subgroup when they call another shader.
pub(super) const REPACKING: Stages =
    Stages::of(&[RayGeneration, Intersection, ClosestHit, Miss, Callable]);
pub(super) const ALL: Stages = Stages::ALL;

pub(super) const BOOL: Type = Type::BOOL;
pub(super) const INT: Type = Type::INT;
pub(super) const UINT: Type = Type::UINT;
pub(super) const FLOAT: Type = Type::FLOAT;
pub(super) const VEC2: Type = Type::Vector(F32, 2);
pub(super) const VEC3: Type = Type::Vector(F32, 3);
pub(super) const VEC4: Type = Type::Vector(F32, 4);
pub(super) const UVEC3: Type = Type::Vector(U32, 3);
pub(super) const UVEC4: Type = Type::Vector(U32, 4);
pub(super) const MAT4X3: Type = Type::Matrix(F32, 4, 3);

pub(super) const MESHES: Gate = Gate::extension(&[EXT_mesh_shader]);
pub(super) const MESHES_NV: Gate = Gate::extension(&[NV_mesh_shader]);
pub(super) const VIEWS: &[Need] =
    &[capability(Capability::PerViewAttributesNV).of("SPV_NVX_multiview_per_view_attributes")];

pub(super) const fn input(
    name: &'static str,
    ty: Type,
    built_in: BuiltIn,
    stages: Stages,
) -> BuiltInVariable {
    BuiltInVariable {
        name,
        ty,
        length: None,
        storage: Storage::Input,
        built_in: Some(built_in),
        gate: Gate::ALWAYS.only(stages),
        needs: &[],
        keywords: Keywords::NONE,
        view: None,
        mode: None,
        volatile: (Stages::NONE, 0),
        is_redeclarable: false,
        is_optional: false,
    }
}

pub(super) const fn output(
    name: &'static str,
    ty: Type,
    built_in: BuiltIn,
    stages: Stages,
) -> BuiltInVariable {
    BuiltInVariable { storage: Storage::Output, ..input(name, ty, built_in, stages) }
}

impl BuiltInVariable {
    pub(super) const fn when(self, gate: Gate) -> Self {
        Self { gate: gate.only(self.gate.stages), ..self }
    }

    pub(super) const fn with(self, extensions: &'static [Extension]) -> Self {
        self.when(Gate::extension(extensions))
    }

    pub(super) const fn needs(self, needs: &'static [Need]) -> Self {
        Self { needs, ..self }
    }

    pub(super) const fn array(self, length: u32) -> Self {
        Self { length: Some(Elements::Fixed(length)), ..self }
    }

    pub(super) const fn implicit_array(self, length: Elements) -> Self {
        Self { length: Some(length), ..self }.redeclarable()
    }

    pub(super) const fn redeclarable(self) -> Self {
        Self { is_redeclarable: true, ..self }
    }

    pub(super) const fn optional(self) -> Self {
        Self { is_optional: true, ..self }
    }

    pub(super) const fn sets(self, mode: ModeRow) -> Self {
        Self { mode: Some(mode), ..self }
    }

    pub(super) const fn volatile(self, stages: Stages, spirv: u8) -> Self {
        Self { volatile: (stages, spirv), ..self }
    }

    pub(super) const fn is(self, keyword: Keyword) -> Self {
        Self { keywords: self.keywords.with(keyword), ..self }
    }

    pub(super) const fn viewed(self, view: &'static View) -> Self {
        Self { view: Some(view), ..self }
    }
}
