//! The rows of the layout qualifiers: where each may stand, and what it sets.

use Effect::*;
use spirv::{Capability, ExecutionMode};

use super::Extension::{self, *};
use super::ModeGroup::{Back, Front};
use super::Storage::{self, *};
use super::builtins::{FRAGMENT, RAY_TRACING, WORKGROUP};
use super::needs::{self, Need, capability};
use super::{Gate, Keyword, ModeGroup, ModeRow, Packing, STRUCTURED_HEAPS, Stage, Stages};

pub(crate) struct LayoutQualifier {
    pub name: &'static str,
    pub effect: Effect,
    pub sites: &'static [Site],
    pub storages: &'static [Storage],
    pub gate: Gate,
    /// The built-in variable on whose redeclaration alone it may stand.
    pub built_in: Option<&'static str>,
}

/// What a list of qualifiers stands before.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Site {
    Global,
    Block,
    BlockMember,
    /// A member of a redeclared built-in block.
    BuiltInMember,
    /// Nothing, as in `layout(std430) buffer;`.
    Defaults,
    Local,
    Parameter,
    Result,
    StructMember,
}

impl Site {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Global => "a variable",
            Self::Block => "a block",
            Self::BlockMember | Self::BuiltInMember => "a block member",
            Self::Defaults => "a declaration of defaults",
            Self::Local => "a local variable",
            Self::Parameter => "a parameter",
            Self::Result => "a function's result",
            Self::StructMember => "a struct member",
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Effect {
    /// Takes a number, from 0 to this one.
    Number(Field, u32),
    PowerOfTwo(Field),
    SetStorage(Storage),
    SetPacking(Packing),
    RowMajor(bool),
    BufferReference,
    DescriptorHeap,
    PrimitiveCulling,
    /// What Vulkan takes from the pipeline, or has no use for. It may take a number, up to this.
    Nothing(Option<u32>),
    SetMode(ModeRow),
    /// Sets a mode with a number, from the first of these to the second.
    NumberedMode(ModeRow, u32, u32),
    /// Sets the size of the workgroup along an axis.
    LocalSize(usize),
    /// Makes the size along an axis a specialization constant.
    LocalSizeId(usize),
    /// Sets how many pixels of a tile each invocation stands for, along an axis.
    TileRate(usize),
    /// Is kept among the keywords of the declaration.
    Flag(Keyword),
    /// Takes an expression, which need not be constant.
    HeapOffset,
    /// OpenGL has it, and this says why Vulkan has not.
    Refused(&'static str),
}

impl Effect {
    /// The lowest and the highest value, if it takes one.
    pub fn range(self, stage: Stage) -> Option<(u32, u32)> {
        match self {
            Number(_, highest) => Some((0, highest)),
            PowerOfTwo(_) | TileRate(_) => Some((1, ANY_NUMBER)),
            NumberedMode(_, lowest, highest) => Some((lowest, highest)),
            LocalSize(axis) if stage == Stage::Compute => Some((1, [1024, 1024, 64][axis])),
            LocalSize(axis) => Some((1, [1024, 1024, 128][axis])),
            LocalSizeId(_) => Some((0, ANY_NUMBER)),
            Nothing(highest) => highest.map(|highest| (1, highest)),
            SetStorage(_) | SetPacking(_) | RowMajor(_) | BufferReference | DescriptorHeap
            | PrimitiveCulling | SetMode(_) | Flag(_) | HeapOffset | Refused(_) => None,
        }
    }
}

/// Which of a declaration's numbers a layout qualifier sets.
#[derive(Clone, Copy)]
pub(crate) enum Field {
    Location,
    Component,
    Index,
    Set,
    Binding,
    Offset,
    Align,
    InputAttachmentIndex,
    ConstantId,
    ReferenceAlign,
    XfbBuffer,
    XfbOffset,
    XfbStride,
    Stream,
    DescriptorStride,
    Bank,
    MemberOffset,
    SecondaryViewOffset,
}

/// The mode of a shader in which any output has an `xfb_` qualifier.
pub(crate) const FEEDBACK_MODE: ModeRow =
    ModeRow::new(ExecutionMode::Xfb).needs(&[capability(Capability::TransformFeedback)]);

const ANY_NUMBER: u32 = i32::MAX as u32;
// The highest location, binding and set are glslc's, which lie above every device's.
pub(crate) const MAX_LOCATION: u32 = 4094;
const MAX_BINDING: u32 = 65_534;
pub(crate) const MAX_SET: u32 = 62;

const VARIABLES: &[Site] = &[Site::Global];
const OBJECTS: &[Site] = &[Site::Global, Site::Block];
const SLOTS: &[Site] = &[Site::Global, Site::Block, Site::BlockMember, Site::BuiltInMember];
const BLOCKS: &[Site] = &[Site::Block, Site::Defaults];
const MEMBERS: &[Site] = &[Site::Block, Site::BlockMember, Site::Defaults];
const EVERYWHERE: &[Site] =
    &[Site::Global, Site::Block, Site::BlockMember, Site::BuiltInMember, Site::Defaults];
const MEMORY: &[Storage] =
    &[Uniform, Buffer, PushConstant, ShaderRecord, Shared, TaskInput, TaskOutput];
const HEAP_BLOCKS: &[Storage] = &[ResourceHeap, SamplerHeap];
const MEMORY_OR_HEAP: &[Storage] = &[
    Uniform,
    Buffer,
    PushConstant,
    ShaderRecord,
    Shared,
    TaskInput,
    TaskOutput,
    ResourceHeap,
    SamplerHeap,
];

const VERTEX_STAGES: Stages = Stages::of(&[
    Stage::Vertex,
    Stage::TessellationControl,
    Stage::TessellationEvaluation,
    Stage::Geometry,
]);
const GEOMETRY: Stages = Stages::of(&[Stage::Geometry]);
const EVALUATION: Stages = Stages::of(&[Stage::TessellationEvaluation]);
const COMPUTE: Stages = Stages::of(&[Stage::Compute]);
const MESH: Stages = Stages::of(&[Stage::Mesh]);
pub(crate) const ENHANCED: Gate = Gate::desktop(440).or(&[ARB_enhanced_layouts]);
const FEEDBACK: Gate = ENHANCED.only(VERTEX_STAGES);
const SECOND_SOURCE: Gate = Gate::desktop(330)
    .or(&[ARB_separate_shader_objects, ARB_explicit_attrib_location, EXT_blend_func_extended])
    .only(FRAGMENT);
const HEAPS: Gate = Gate::extension(&[EXT_descriptor_heap]);
const DERIVATIVE_GROUPS_NV: Gate = Gate::extension(&[NV_compute_shader_derivatives]).only(COMPUTE);
const REFERENCES: Gate = Gate::extension(&[EXT_buffer_reference]);
const DERIVATIVES: &str = "SPV_KHR_compute_shader_derivatives";
const DERIVATIVES_NV: &str = "SPV_NV_compute_shader_derivatives";
const INTERLOCK: &str = "SPV_EXT_fragment_shader_interlock";
pub(super) const PIXEL_INTERLOCK: &[Need] =
    &[capability(Capability::FragmentShaderPixelInterlockEXT).of(INTERLOCK)];
const SAMPLE_INTERLOCK: &[Need] =
    &[capability(Capability::FragmentShaderSampleInterlockEXT).of(INTERLOCK)];
const COVERAGE: Need =
    capability(Capability::SampleMaskPostDepthCoverage).of("SPV_KHR_post_depth_coverage");
const NO_PACKING: Effect =
    Refused("Vulkan has no implementation-chosen layouts: use `std140`, `std430` or `scalar`");

const fn row(
    name: &'static str,
    sites: &'static [Site],
    storages: &'static [Storage],
    effect: Effect,
) -> LayoutQualifier {
    LayoutQualifier { name, effect, sites, storages, gate: Gate::ALWAYS, built_in: None }
}

const fn input(name: &'static str, stages: Stages, effect: Effect) -> LayoutQualifier {
    row(name, &[Site::Defaults], &[Input], effect).when(Gate::ALWAYS.only(stages))
}

const fn output(name: &'static str, stages: Stages, effect: Effect) -> LayoutQualifier {
    LayoutQualifier { storages: &[Output], ..input(name, stages, effect) }
}

const fn depth(name: &'static str, effect: Effect) -> LayoutQualifier {
    row(name, VARIABLES, &[Output], effect).on("gl_FragDepth").when(
        Gate::desktop(420).or(&[ARB_conservative_depth, EXT_conservative_depth]).only(FRAGMENT),
    )
}

const fn depth_change(mode: ExecutionMode) -> Effect {
    SetMode(ModeGroup::Depth.mode(mode))
}

const fn tile_read(
    name: &'static str,
    mode: ExecutionMode,
    needs: &'static [Need],
) -> LayoutQualifier {
    input(name, FRAGMENT, SetMode(ModeRow::new(mode).needs(needs))).with(&[EXT_shader_tile_image])
}

const fn tile_rate(name: &'static str, axis: usize) -> LayoutQualifier {
    input(name, COMPUTE, TileRate(axis)).with(&[QCOM_tile_shading])
}

const EARLY_AND_LATE: &[Need] = &[needs::extension("SPV_AMD_shader_early_and_late_fragment_tests")];

const fn stencil(name: &'static str, face: ModeGroup, mode: ExecutionMode) -> LayoutQualifier {
    depth(name, SetMode(face.mode(mode).needs(EARLY_AND_LATE)))
        .on("gl_FragStencilRefARB")
        .with(&[AMD_shader_early_and_late_fragment_tests])
}

const fn blend(name: &'static str) -> LayoutQualifier {
    output(name, FRAGMENT, Nothing(None)).with(&[KHR_blend_equation_advanced])
}

const fn flag(mode: ExecutionMode) -> Effect {
    SetMode(ModeRow::new(mode))
}

const fn number(mode: ExecutionMode, lowest: u32, highest: u32) -> Effect {
    NumberedMode(ModeRow::new(mode), lowest, highest)
}

/// The primitive that a stage takes.
const fn takes(primitive: ExecutionMode) -> Effect {
    SetMode(ModeGroup::Input.mode(primitive))
}

/// The primitive that a stage makes.
const fn makes(primitive: ExecutionMode) -> Effect {
    SetMode(ModeGroup::Output.mode(primitive))
}

const fn spacing(mode: ExecutionMode) -> Effect {
    SetMode(ModeGroup::Spacing.mode(mode))
}

const fn winding(mode: ExecutionMode) -> Effect {
    SetMode(ModeGroup::Winding.mode(mode))
}

const fn interlock(
    name: &'static str,
    mode: ExecutionMode,
    needs: &'static [Need],
) -> LayoutQualifier {
    input(name, FRAGMENT, SetMode(ModeGroup::Interlock.mode(mode).needs(needs)))
        .with(&[ARB_fragment_shader_interlock])
}

const fn quad_control(name: &'static str, mode: ExecutionMode) -> LayoutQualifier {
    let mode = ModeRow::new(mode).needs(&[needs::QUAD_CONTROL]).prefers_spirv(3);
    input(name, FRAGMENT, SetMode(mode)).with(&[EXT_shader_quad_control])
}

const fn derivatives(
    name: &'static str,
    mode: ExecutionMode,
    needs: &'static [Need],
) -> LayoutQualifier {
    input(name, WORKGROUP, SetMode(ModeGroup::Derivatives.mode(mode).needs(needs)))
        .with(&[KHR_compute_shader_derivatives])
}

impl LayoutQualifier {
    /// Only with one of these extensions, in the same stages.
    const fn with(self, extensions: &'static [Extension]) -> Self {
        Self { gate: Gate::extension(extensions).only(self.gate.stages), ..self }
    }

    const fn on(self, built_in: &'static str) -> Self {
        Self { built_in: Some(built_in), ..self }
    }

    const fn when(self, gate: Gate) -> Self {
        Self { gate, ..self }
    }
}

/// Rows of one name differ in their storage or stages. The most frequent come first.
#[rustfmt::skip]
pub(crate) static LAYOUT_QUALIFIERS: &[LayoutQualifier] = &[
    row("location", SLOTS,
        &[Input, Output, Uniform, RayPayload, RayPayloadIn, CallableData, CallableDataIn,
            HitObjectAttribute, HitObjectAttributeNV, TileImage],
        Number(Field::Location, MAX_LOCATION)),
    row("binding", OBJECTS, &[Uniform, Buffer], Number(Field::Binding, MAX_BINDING))
        .when(Gate::since(420, 310).or(&[ARB_shading_language_420pack])),
    row("set", OBJECTS, &[Uniform, Buffer], Number(Field::Set, MAX_SET)),
    row("push_constant", &[Site::Block], &[Uniform, PushConstant], SetStorage(PushConstant)),
    row("std140", BLOCKS, MEMORY, SetPacking(Packing::Std140)),
    row("std430", BLOCKS, MEMORY, SetPacking(Packing::Std430)),
    row("scalar", BLOCKS, MEMORY, SetPacking(Packing::Scalar))
        .when(Gate::extension(&[EXT_scalar_block_layout])),
    row("constant_id", VARIABLES, &[Constant, Private], Number(Field::ConstantId, ANY_NUMBER)),
    row("offset", &[Site::BlockMember], MEMORY_OR_HEAP, Number(Field::Offset, ANY_NUMBER)),
    row("align", &[Site::Block, Site::BlockMember], MEMORY, PowerOfTwo(Field::Align)),
    row("row_major", MEMBERS, MEMORY_OR_HEAP, RowMajor(true)),
    row("column_major", MEMBERS, MEMORY_OR_HEAP, RowMajor(false)),
    row("shared", BLOCKS, MEMORY, NO_PACKING),
    row("packed", BLOCKS, MEMORY, NO_PACKING),
    row("input_attachment_index", VARIABLES, &[Uniform],
        Number(Field::InputAttachmentIndex, ANY_NUMBER)),
    row("component", &[Site::Global, Site::BlockMember], &[Input, Output],
        Number(Field::Component, 3)).when(ENHANCED),
    row("index", VARIABLES, &[Output], Number(Field::Index, 1)).when(SECOND_SOURCE),
    row("buffer_reference", &[Site::Block], &[Buffer], BufferReference).when(REFERENCES),
    row("buffer_reference_align", &[Site::Block], &[Buffer], PowerOfTwo(Field::ReferenceAlign))
        .when(REFERENCES),
    row("shaderRecordEXT", &[Site::Block], &[Buffer, ShaderRecord], SetStorage(ShaderRecord))
        .when(Gate::extension(&[EXT_ray_tracing]).only(RAY_TRACING)),
    row("xfb_buffer", EVERYWHERE, &[Output], Number(Field::XfbBuffer, 3)).when(FEEDBACK),
    row("xfb_offset", SLOTS, &[Output], Number(Field::XfbOffset, ANY_NUMBER)).when(FEEDBACK),
    row("xfb_stride", EVERYWHERE, &[Output], Number(Field::XfbStride, ANY_NUMBER)).when(FEEDBACK),
    row("stream", EVERYWHERE, &[Output], Number(Field::Stream, ANY_NUMBER))
        .when(Gate::desktop(150).only(GEOMETRY)),

    input("local_size_x", WORKGROUP, LocalSize(0)),
    input("local_size_y", WORKGROUP, LocalSize(1)),
    input("local_size_z", WORKGROUP, LocalSize(2)),
    input("local_size_x_id", WORKGROUP, LocalSizeId(0)),
    input("local_size_y_id", WORKGROUP, LocalSizeId(1)),
    input("local_size_z_id", WORKGROUP, LocalSizeId(2)),
    derivatives("derivative_group_quadsKHR", ExecutionMode::DerivativeGroupQuadsKHR,
        &[capability(Capability::ComputeDerivativeGroupQuadsKHR).of(DERIVATIVES)]),
    derivatives("derivative_group_linearKHR", ExecutionMode::DerivativeGroupLinearKHR,
        &[capability(Capability::ComputeDerivativeGroupLinearKHR).of(DERIVATIVES)]),

    input("points", GEOMETRY, takes(ExecutionMode::InputPoints)),
    input("lines", GEOMETRY, takes(ExecutionMode::InputLines)),
    input("lines_adjacency", GEOMETRY, takes(ExecutionMode::InputLinesAdjacency)),
    input("triangles", GEOMETRY.or(EVALUATION), takes(ExecutionMode::Triangles)),
    input("triangles_adjacency", GEOMETRY, takes(ExecutionMode::InputTrianglesAdjacency)),
    input("invocations", GEOMETRY, number(ExecutionMode::Invocations, 1, 127))
        .when(Gate::since(400, 310).or(&[ARB_gpu_shader5]).only(GEOMETRY)),
    output("points", GEOMETRY.or(MESH), makes(ExecutionMode::OutputPoints)),
    output("line_strip", GEOMETRY, makes(ExecutionMode::OutputLineStrip)),
    output("triangle_strip", GEOMETRY, makes(ExecutionMode::OutputTriangleStrip)),
    output("max_vertices", GEOMETRY, number(ExecutionMode::OutputVertices, 0, 256)),
    output("max_vertices", MESH, number(ExecutionMode::OutputVertices, 1, 256)),
    output("max_primitives", MESH, number(ExecutionMode::OutputPrimitivesEXT, 1, 512)),
    output("lines", MESH, makes(ExecutionMode::OutputLinesEXT)),
    output("triangles", MESH, makes(ExecutionMode::OutputTrianglesEXT)),

    output("vertices", Stages::of(&[Stage::TessellationControl]),
        number(ExecutionMode::OutputVertices, 1, 32)),
    input("quads", EVALUATION, takes(ExecutionMode::Quads)),
    input("isolines", EVALUATION, takes(ExecutionMode::Isolines)),
    input("equal_spacing", EVALUATION, spacing(ExecutionMode::SpacingEqual)),
    input("fractional_even_spacing", EVALUATION, spacing(ExecutionMode::SpacingFractionalEven)),
    input("fractional_odd_spacing", EVALUATION, spacing(ExecutionMode::SpacingFractionalOdd)),
    input("cw", EVALUATION, winding(ExecutionMode::VertexOrderCw)),
    input("ccw", EVALUATION, winding(ExecutionMode::VertexOrderCcw)),
    input("point_mode", EVALUATION, flag(ExecutionMode::PointMode)),

    input("early_fragment_tests", FRAGMENT, flag(ExecutionMode::EarlyFragmentTests))
        .when(Gate::since(420, 310).or(&[ARB_shader_image_load_store]).only(FRAGMENT)),
    input("post_depth_coverage", FRAGMENT,
        SetMode(ModeRow::new(ExecutionMode::PostDepthCoverage).needs(&[COVERAGE])))
        .when(Gate::extension(&[ARB_post_depth_coverage, EXT_post_depth_coverage]).only(FRAGMENT)),
    interlock("pixel_interlock_ordered", ExecutionMode::PixelInterlockOrderedEXT, PIXEL_INTERLOCK),
    interlock("pixel_interlock_unordered", ExecutionMode::PixelInterlockUnorderedEXT,
        PIXEL_INTERLOCK),
    interlock("sample_interlock_ordered", ExecutionMode::SampleInterlockOrderedEXT,
        SAMPLE_INTERLOCK),
    interlock("sample_interlock_unordered", ExecutionMode::SampleInterlockUnorderedEXT,
        SAMPLE_INTERLOCK),
    quad_control("quad_derivatives", ExecutionMode::QuadDerivativesKHR),
    quad_control("full_quads", ExecutionMode::RequireFullQuadsKHR),
    row("origin_upper_left", VARIABLES, &[Input], Nothing(None)).on("gl_FragCoord")
        .when(Gate::desktop(140).only(FRAGMENT)),
    row("pixel_center_integer", VARIABLES, &[Input],
        Refused("Vulkan's pixel centres are always at half-integers")),
    depth("depth_any", Nothing(None)),
    depth("depth_greater", depth_change(ExecutionMode::DepthGreater)),
    depth("depth_less", depth_change(ExecutionMode::DepthLess)),
    depth("depth_unchanged", depth_change(ExecutionMode::DepthUnchanged)),
    row("primitive_culling", &[Site::Defaults], &[Private], PrimitiveCulling)
        .when(Gate::extension(&[EXT_ray_flags_primitive_culling])),
    row("descriptor_heap", OBJECTS, &[Uniform, Buffer], DescriptorHeap).when(HEAPS),
    row("descriptor_stride", OBJECTS, &[Uniform, Buffer], PowerOfTwo(Field::DescriptorStride))
        .when(HEAPS),
    row("heap_offset", &[Site::Block], HEAP_BLOCKS, HeapOffset).when(STRUCTURED_HEAPS),
    row("buffer_type", &[Site::Block], &[Uniform, Buffer], Flag(Keyword::BufferType))
        .when(STRUCTURED_HEAPS),
    row("descriptor_size", &[Site::BlockMember], HEAP_BLOCKS, PowerOfTwo(Field::DescriptorStride))
        .when(STRUCTURED_HEAPS),
    row("bank", &[Site::Block], &[Uniform, PushConstant], Number(Field::Bank, ANY_NUMBER))
        .with(&[NV_push_constant_bank]),
    row("member_offset", &[Site::Block], &[Uniform, PushConstant],
        Number(Field::MemberOffset, ANY_NUMBER)).with(&[NV_push_constant_bank]),
    row("passthrough", SLOTS, &[Input], Flag(Keyword::Passthrough))
        .when(Gate::extension(&[NV_geometry_shader_passthrough]).only(GEOMETRY)),
    row("override_coverage", VARIABLES, &[Output], Flag(Keyword::OverrideCoverage))
        .on("gl_SampleMask").with(&[NV_sample_mask_override_coverage]),
    row("viewport_relative", VARIABLES, &[Output], Flag(Keyword::ViewportRelative))
        .on("gl_Layer").with(&[NV_viewport_array2]),
    row("secondary_view_offset", VARIABLES, &[Output],
        Number(Field::SecondaryViewOffset, ANY_NUMBER))
        .on("gl_Layer").with(&[NV_stereo_view_rendering]),
    tile_read("non_coherent_color_attachment_readEXT",
        ExecutionMode::NonCoherentColorAttachmentReadEXT,
        &[needs::tile_images(Capability::TileImageColorReadAccessEXT)]),
    tile_read("non_coherent_depth_attachment_readEXT",
        ExecutionMode::NonCoherentDepthAttachmentReadEXT,
        &[needs::tile_images(Capability::TileImageDepthReadAccessEXT)]),
    tile_read("non_coherent_stencil_attachment_readEXT",
        ExecutionMode::NonCoherentStencilAttachmentReadEXT,
        &[needs::tile_images(Capability::TileImageStencilReadAccessEXT)]),
    tile_read("non_coherent_attachment_readQCOM", ExecutionMode::NonCoherentTileAttachmentReadQCOM,
        &[needs::TILE_SHADING]).with(&[QCOM_tile_shading]),
    row("tile_attachmentQCOM", VARIABLES, &[Uniform], Flag(Keyword::TileAttachment))
        .when(Gate::extension(&[QCOM_tile_shading]).only(FRAGMENT.or(COMPUTE))),
    tile_rate("shading_rate_xQCOM", 0),
    tile_rate("shading_rate_yQCOM", 1),
    tile_rate("shading_rate_zQCOM", 2),
    row("shaderRecordNV", &[Site::Block], &[Buffer, ShaderRecord], SetStorage(ShaderRecord))
        .when(Gate::extension(&[NV_ray_tracing]).only(RAY_TRACING)),
    row("hitObjectShaderRecordEXT", &[Site::Block], &[Buffer], Nothing(None))
        .with(&[EXT_shader_invocation_reorder]),
    row("hitObjectShaderRecordNV", &[Site::Block], &[Buffer], Nothing(None))
        .with(&[NV_shader_invocation_reorder]),
    derivatives("derivative_group_quadsNV", ExecutionMode::DerivativeGroupQuadsKHR,
        &[capability(Capability::ComputeDerivativeGroupQuadsKHR).of(DERIVATIVES_NV)])
        .when(DERIVATIVE_GROUPS_NV),
    derivatives("derivative_group_linearNV", ExecutionMode::DerivativeGroupLinearKHR,
        &[capability(Capability::ComputeDerivativeGroupLinearKHR).of(DERIVATIVES_NV)])
        .when(DERIVATIVE_GROUPS_NV),
    input("num_views", Stages::of(&[Stage::Vertex]), Nothing(Some(ANY_NUMBER)))
        .with(&[OVR_multiview]),
    input("early_and_late_fragment_tests_amd", FRAGMENT,
        SetMode(ModeRow::new(ExecutionMode::EarlyAndLateFragmentTestsAMD).needs(EARLY_AND_LATE)))
        .with(&[AMD_shader_early_and_late_fragment_tests]),
    stencil("stencil_ref_unchanged_front_amd", Front, ExecutionMode::StencilRefUnchangedFrontAMD),
    stencil("stencil_ref_greater_front_amd", Front, ExecutionMode::StencilRefGreaterFrontAMD),
    stencil("stencil_ref_less_front_amd", Front, ExecutionMode::StencilRefLessFrontAMD),
    stencil("stencil_ref_unchanged_back_amd", Back, ExecutionMode::StencilRefUnchangedBackAMD),
    stencil("stencil_ref_greater_back_amd", Back, ExecutionMode::StencilRefGreaterBackAMD),
    stencil("stencil_ref_less_back_amd", Back, ExecutionMode::StencilRefLessBackAMD),
    blend("blend_support_multiply"), blend("blend_support_screen"), blend("blend_support_overlay"),
    blend("blend_support_darken"), blend("blend_support_lighten"),
    blend("blend_support_colordodge"),
    blend("blend_support_colorburn"), blend("blend_support_hardlight"),
    blend("blend_support_softlight"), blend("blend_support_difference"),
    blend("blend_support_exclusion"), blend("blend_support_hsl_hue"),
    blend("blend_support_hsl_saturation"), blend("blend_support_hsl_color"),
    blend("blend_support_hsl_luminosity"), blend("blend_support_all_equations"),
];
