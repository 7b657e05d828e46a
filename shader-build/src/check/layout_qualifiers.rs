//! The table of layout qualifiers: where each may stand, and what it sets.

use spirv::ExecutionMode as Mode;

use super::modes::Group;
use super::qualifiers::{Declared, Site};
use super::{Checked, Checker};
use crate::ir::Storage::{self, *};
use crate::ir::{FORMATS, Format, FormatTier, Packing};
use crate::language::Extension::*;
use crate::language::builtins::{FRAGMENT, RAY_TRACING, WORKGROUP};
use crate::language::{Gate, Stage, Stages};
use crate::source::diagnostic::{Report, Span, nearest};
use crate::syntax::ast::{self, Name};

struct Row {
    name: &'static str,
    effect: Effect,
    sites: &'static [Site],
    storages: &'static [Storage],
    gate: Gate,
}

#[derive(Clone, Copy)]
enum Effect {
    Flag(fn(&mut Declared)),
    /// With its highest value.
    Number(u32, fn(&mut Declared, u32)),
    PowerOfTwo(fn(&mut Declared, u32)),
    Mode(Group, Mode),
    /// With its lowest and highest values.
    NumberedMode(Mode, u32, u32),
    LocalSize(usize),
    LocalSizeId(usize),
    /// What Vulkan does anyway.
    Nothing,
    Refused(&'static str),
}

const ANY_NUMBER: u32 = i32::MAX as u32;
/// These three are glslc's limits, which lie above every device's.
pub(super) const MAX_LOCATION: u32 = 4094;
const MAX_BINDING: u32 = 65_534;
const MAX_SET: u32 = 62;

const VARIABLES: &[Site] = &[Site::Global];
const OBJECTS: &[Site] = &[Site::Global, Site::Block];
const SLOTS: &[Site] = &[Site::Global, Site::Block, Site::BlockMember, Site::BuiltInMember];
const BLOCKS: &[Site] = &[Site::Block, Site::Defaults];
const MEMBERS: &[Site] = &[Site::Block, Site::BlockMember, Site::Defaults];
const EVERYWHERE: &[Site] =
    &[Site::Global, Site::Block, Site::BlockMember, Site::BuiltInMember, Site::Defaults];
const MEMORY: &[Storage] = &[Uniform, Buffer, PushConstant, ShaderRecord, Shared];

const VERTEX_STAGES: Stages = Stages::of(&[
    Stage::Vertex,
    Stage::TessellationControl,
    Stage::TessellationEvaluation,
    Stage::Geometry,
]);
const GEOMETRY: Stages = Stages::of(&[Stage::Geometry]);
const EVALUATION: Stages = Stages::of(&[Stage::TessellationEvaluation]);
const MESH: Stages = Stages::of(&[Stage::Mesh]);
const ENHANCED: Gate = Gate::desktop(440).or(&[ARB_enhanced_layouts]);
const FEEDBACK: Gate = ENHANCED.only(VERTEX_STAGES);
const REFERENCES: Gate = Gate::extension(&[EXT_buffer_reference]);
const INTERLOCK: Gate = Gate::extension(&[ARB_fragment_shader_interlock]).only(FRAGMENT);
const QUAD_CONTROL: Gate = Gate::extension(&[EXT_shader_quad_control]).only(FRAGMENT);
const DERIVATIVES: Gate = Gate::extension(&[KHR_compute_shader_derivatives]).only(WORKGROUP);
const NO_PACKING: Effect = Effect::Refused(
    "Vulkan has no implementation-chosen layouts: use `std140`, `std430` or `scalar`",
);

const fn row(
    name: &'static str,
    sites: &'static [Site],
    storages: &'static [Storage],
    effect: Effect,
) -> Row {
    Row { name, effect, sites, storages, gate: Gate::ALWAYS }
}

const fn input(name: &'static str, stages: Stages, effect: Effect) -> Row {
    row(name, &[Site::Defaults], &[Input], effect).when(Gate::ALWAYS.only(stages))
}

const fn output(name: &'static str, stages: Stages, effect: Effect) -> Row {
    Row { storages: &[Output], ..input(name, stages, effect) }
}

const fn depth(name: &'static str, effect: Effect) -> Row {
    row(name, VARIABLES, &[Output], effect)
        .when(Gate::desktop(420).or(&[ARB_conservative_depth]).only(FRAGMENT))
}

impl Row {
    const fn when(self, gate: Gate) -> Self {
        Self { gate, ..self }
    }
}

/// The most frequent come first.
#[rustfmt::skip]
static ROWS: &[Row] = &[
    row("location", SLOTS, &[Input, Output, Uniform, RayPayload, RayPayloadIn, CallableData, CallableDataIn],
        Effect::Number(MAX_LOCATION, |d, n| d.qualifiers.location = Some(n))),
    row("binding", OBJECTS, &[Uniform, Buffer], Effect::Number(MAX_BINDING, |d, n| d.qualifiers.binding = Some(n)))
        .when(Gate::since(420, 310).or(&[ARB_shading_language_420pack])),
    row("set", OBJECTS, &[Uniform, Buffer], Effect::Number(MAX_SET, |d, n| d.qualifiers.set = Some(n))),
    row("push_constant", &[Site::Block], &[Uniform, PushConstant], Effect::Flag(|d| d.storage = PushConstant)),
    row("std140", BLOCKS, MEMORY, Effect::Flag(|d| d.packing = Some(Packing::Std140))),
    row("std430", BLOCKS, MEMORY, Effect::Flag(|d| d.packing = Some(Packing::Std430))),
    row("scalar", BLOCKS, MEMORY, Effect::Flag(|d| d.packing = Some(Packing::Scalar)))
        .when(Gate::extension(&[EXT_scalar_block_layout])),
    row("constant_id", VARIABLES, &[Constant, Private], Effect::Number(ANY_NUMBER, |d, n| d.qualifiers.constant_id = Some(n))),
    row("offset", &[Site::BlockMember], MEMORY, Effect::Number(ANY_NUMBER, |d, n| d.qualifiers.offset = Some(n))),
    row("align", &[Site::Block, Site::BlockMember], MEMORY, Effect::PowerOfTwo(|d, n| d.qualifiers.align = Some(n))),
    row("row_major", MEMBERS, MEMORY, Effect::Flag(|d| d.qualifiers.row_major = Some(true))),
    row("column_major", MEMBERS, MEMORY, Effect::Flag(|d| d.qualifiers.row_major = Some(false))),
    row("shared", BLOCKS, MEMORY, NO_PACKING),
    row("packed", BLOCKS, MEMORY, NO_PACKING),
    row("input_attachment_index", VARIABLES, &[Uniform],
        Effect::Number(ANY_NUMBER, |d, n| d.qualifiers.input_attachment_index = Some(n))),
    row("component", &[Site::Global, Site::BlockMember], &[Input, Output],
        Effect::Number(3, |d, n| d.qualifiers.component = Some(n))).when(ENHANCED),
    row("index", VARIABLES, &[Output], Effect::Number(1, |d, n| d.qualifiers.index = Some(n)))
        .when(Gate::desktop(330).or(&[ARB_separate_shader_objects, ARB_explicit_attrib_location, EXT_blend_func_extended]).only(FRAGMENT)),
    row("buffer_reference", &[Site::Block], &[Buffer], Effect::Flag(|d| d.is_reference = true)).when(REFERENCES),
    row("buffer_reference_align", &[Site::Block], &[Buffer], Effect::PowerOfTwo(|d, n| d.reference_align = Some(n)))
        .when(REFERENCES),
    row("shaderRecordEXT", &[Site::Block], &[Buffer, ShaderRecord], Effect::Flag(|d| d.storage = ShaderRecord))
        .when(Gate::extension(&[EXT_ray_tracing]).only(RAY_TRACING)),
    row("xfb_buffer", EVERYWHERE, &[Output], Effect::Number(3, |d, n| d.qualifiers.xfb_buffer = Some(n))).when(FEEDBACK),
    row("xfb_offset", SLOTS, &[Output], Effect::Number(ANY_NUMBER, |d, n| d.qualifiers.xfb_offset = Some(n))).when(FEEDBACK),
    row("xfb_stride", EVERYWHERE, &[Output], Effect::Number(ANY_NUMBER, |d, n| d.xfb_stride = Some(n))).when(FEEDBACK),
    row("stream", EVERYWHERE, &[Output], Effect::Number(ANY_NUMBER, |d, n| d.qualifiers.stream = Some(n)))
        .when(Gate::desktop(150).only(GEOMETRY)),

    input("local_size_x", WORKGROUP, Effect::LocalSize(0)),
    input("local_size_y", WORKGROUP, Effect::LocalSize(1)),
    input("local_size_z", WORKGROUP, Effect::LocalSize(2)),
    input("local_size_x_id", WORKGROUP, Effect::LocalSizeId(0)),
    input("local_size_y_id", WORKGROUP, Effect::LocalSizeId(1)),
    input("local_size_z_id", WORKGROUP, Effect::LocalSizeId(2)),
    input("derivative_group_quadsKHR", WORKGROUP, Effect::Mode(Group::Derivatives, Mode::DerivativeGroupQuadsKHR)).when(DERIVATIVES),
    input("derivative_group_linearKHR", WORKGROUP, Effect::Mode(Group::Derivatives, Mode::DerivativeGroupLinearKHR)).when(DERIVATIVES),

    input("points", GEOMETRY, Effect::Mode(Group::Input, Mode::InputPoints)),
    input("lines", GEOMETRY, Effect::Mode(Group::Input, Mode::InputLines)),
    input("lines_adjacency", GEOMETRY, Effect::Mode(Group::Input, Mode::InputLinesAdjacency)),
    input("triangles", GEOMETRY.or(EVALUATION), Effect::Mode(Group::Input, Mode::Triangles)),
    input("triangles_adjacency", GEOMETRY, Effect::Mode(Group::Input, Mode::InputTrianglesAdjacency)),
    input("invocations", GEOMETRY, Effect::NumberedMode(Mode::Invocations, 1, 127))
        .when(Gate::since(400, 310).or(&[ARB_gpu_shader5]).only(GEOMETRY)),
    output("points", GEOMETRY.or(MESH), Effect::Mode(Group::Output, Mode::OutputPoints)),
    output("line_strip", GEOMETRY, Effect::Mode(Group::Output, Mode::OutputLineStrip)),
    output("triangle_strip", GEOMETRY, Effect::Mode(Group::Output, Mode::OutputTriangleStrip)),
    output("max_vertices", GEOMETRY, Effect::NumberedMode(Mode::OutputVertices, 0, 256)),
    output("max_vertices", MESH, Effect::NumberedMode(Mode::OutputVertices, 1, 256)),
    output("max_primitives", MESH, Effect::NumberedMode(Mode::OutputPrimitivesEXT, 1, 512)),
    output("lines", MESH, Effect::Mode(Group::Output, Mode::OutputLinesEXT)),
    output("triangles", MESH, Effect::Mode(Group::Output, Mode::OutputTrianglesEXT)),

    output("vertices", Stages::of(&[Stage::TessellationControl]), Effect::NumberedMode(Mode::OutputVertices, 1, 32)),
    input("quads", EVALUATION, Effect::Mode(Group::Input, Mode::Quads)),
    input("isolines", EVALUATION, Effect::Mode(Group::Input, Mode::Isolines)),
    input("equal_spacing", EVALUATION, Effect::Mode(Group::Spacing, Mode::SpacingEqual)),
    input("fractional_even_spacing", EVALUATION, Effect::Mode(Group::Spacing, Mode::SpacingFractionalEven)),
    input("fractional_odd_spacing", EVALUATION, Effect::Mode(Group::Spacing, Mode::SpacingFractionalOdd)),
    input("cw", EVALUATION, Effect::Mode(Group::Winding, Mode::VertexOrderCw)),
    input("ccw", EVALUATION, Effect::Mode(Group::Winding, Mode::VertexOrderCcw)),
    input("point_mode", EVALUATION, Effect::Mode(Group::Alone, Mode::PointMode)),

    input("early_fragment_tests", FRAGMENT, Effect::Mode(Group::Alone, Mode::EarlyFragmentTests))
        .when(Gate::since(420, 310).or(&[ARB_shader_image_load_store]).only(FRAGMENT)),
    input("post_depth_coverage", FRAGMENT, Effect::Mode(Group::Alone, Mode::PostDepthCoverage))
        .when(Gate::extension(&[ARB_post_depth_coverage, EXT_post_depth_coverage]).only(FRAGMENT)),
    input("pixel_interlock_ordered", FRAGMENT, Effect::Mode(Group::Interlock, Mode::PixelInterlockOrderedEXT)).when(INTERLOCK),
    input("pixel_interlock_unordered", FRAGMENT, Effect::Mode(Group::Interlock, Mode::PixelInterlockUnorderedEXT)).when(INTERLOCK),
    input("sample_interlock_ordered", FRAGMENT, Effect::Mode(Group::Interlock, Mode::SampleInterlockOrderedEXT)).when(INTERLOCK),
    input("sample_interlock_unordered", FRAGMENT, Effect::Mode(Group::Interlock, Mode::SampleInterlockUnorderedEXT)).when(INTERLOCK),
    input("quad_derivatives", FRAGMENT, Effect::Mode(Group::Alone, Mode::QuadDerivativesKHR)).when(QUAD_CONTROL),
    input("full_quads", FRAGMENT, Effect::Mode(Group::Alone, Mode::RequireFullQuadsKHR)).when(QUAD_CONTROL),
    row("origin_upper_left", VARIABLES, &[Input], Effect::Nothing).when(Gate::desktop(140).only(FRAGMENT)),
    row("pixel_center_integer", VARIABLES, &[Input], Effect::Refused("Vulkan's pixel centres are always at half-integers")),
    depth("depth_any", Effect::Nothing),
    depth("depth_greater", Effect::Mode(Group::Depth, Mode::DepthGreater)),
    depth("depth_less", Effect::Mode(Group::Depth, Mode::DepthLess)),
    depth("depth_unchanged", Effect::Mode(Group::Depth, Mode::DepthUnchanged)),
    row("primitive_culling", &[Site::Defaults], &[Private], Effect::Flag(|_| {}))
        .when(Gate::extension(&[EXT_ray_flags_primitive_culling])),
];

impl Checker<'_> {
    pub(super) fn layout_qualifier(
        &mut self,
        name: Name,
        value: Option<ast::ExprId>,
        site: Site,
        declared: &mut Declared,
    ) -> Checked {
        let (text, span) = (self.text(name.symbol), name.span);
        let mut named = ROWS.iter().filter(|row| {
            row.name.len() == text.len()
                && (row.name == text || row.name.eq_ignore_ascii_case(text))
        });
        let Some(first) = named.next() else {
            return self.format_qualifier(name, value, site, declared);
        };
        let fits = |row: &Row| {
            row.storages.contains(&declared.storage) && row.gate.stages.has(self.dialect.stage)
        };
        let row = if fits(first) { first } else { named.find(|row| fits(row)).unwrap_or(first) };
        self.require(&row.gate, span, |_| format!("`{}`", row.name))?;
        if !row.sites.contains(&site) {
            return self
                .fail(span, format!("`{}` cannot be used on {}", row.name, site.describe()));
        }
        if !row.storages.contains(&declared.storage) {
            return self
                .fail(span, format!("`{}` cannot be used with this storage qualifier", row.name));
        }
        match (row.effect, value) {
            (Effect::Refused(reason), _) => return self.fail(span, reason),
            (Effect::Flag(set), None) => set(declared),
            (Effect::Nothing, None) => self.interface.redeclaration_layout = Some(span),
            (Effect::Mode(group, mode), None) => return self.set_mode(group, mode, span),
            (Effect::Number(highest, set), Some(value)) => {
                set(declared, self.layout_value(value, row.name, 0, highest)?)
            }
            (Effect::PowerOfTwo(set), Some(value)) => {
                match self.layout_value(value, row.name, 1, ANY_NUMBER)? {
                    number if number.is_power_of_two() => set(declared, number),
                    _ => return self.fail(span, format!("`{}` must be a power of two", row.name)),
                }
            }
            (Effect::NumberedMode(mode, lowest, highest), Some(value)) => {
                let number = self.layout_value(value, row.name, lowest, highest)?;
                return self.set_numbered_mode(mode, number, span);
            }
            (Effect::LocalSize(axis), Some(value)) => {
                let size = self.layout_value(
                    value,
                    row.name,
                    1,
                    [1024, 1024, 64][axis].max(self.mesh_size_limit()),
                )?;
                return self.set_local_size(axis, size, span);
            }
            (Effect::LocalSizeId(axis), Some(value)) => {
                let id = self.layout_value(value, row.name, 0, ANY_NUMBER)?;
                return self.set_local_size_id(axis, id, span);
            }
            (_, Some(_)) => return self.fail(span, format!("`{}` takes no value", row.name)),
            (_, None) => {
                return self.fail(span, format!("`{0}` needs a value, as in `{0} = 1`", row.name));
            }
        }
        Ok(())
    }

    fn mesh_size_limit(&self) -> u32 {
        if self.dialect.stage == Stage::Compute { 0 } else { 128 }
    }

    fn format_qualifier(
        &mut self,
        name: Name,
        value: Option<ast::ExprId>,
        site: Site,
        declared: &mut Declared,
    ) -> Checked {
        let (text, span) = (self.text(name.symbol), name.span);
        let Some(format) = FORMATS.iter().find(|format| format.name.eq_ignore_ascii_case(text))
        else {
            let mut report = Report::error(span, format!("unknown layout qualifier `{text}`"));
            if let Some(near) = nearest(
                text,
                ROWS.iter().map(|row| row.name).chain(FORMATS.iter().map(|format| format.name)),
            ) {
                report = report.help(format!("did you mean `{near}`?"));
            }
            return Err(self.report(report));
        };
        self.refuse(value.is_some(), span, "a format takes no value")?;
        self.refuse(site != Site::Global, span, "a format can be used only on a uniform image")?;
        self.require_format(format, span)?;
        declared.qualifiers.format = Some(format);
        Ok(())
    }

    fn require_format(&mut self, format: &Format, span: Span) -> Checked {
        let gate = match format.tier {
            FormatTier::Portable => Gate::ALWAYS,
            FormatTier::Extended => Gate::desktop(140),
            FormatTier::Wide => Gate::extension(&[EXT_shader_image_int64]),
        };
        self.require(&gate, span, |_| format!("the format `{}`", format.name))
    }

    fn layout_value(
        &mut self,
        value: ast::ExprId,
        name: &str,
        lowest: u32,
        highest: u32,
    ) -> Checked<u32> {
        let ast::Expr { ref kind, span } = self.ast.exprs[value.0 as usize];
        let number = match *kind {
            ast::ExprKind::Integer { value, .. } => value.into(),
            _ => {
                let number = self.integer_constant(value, &format!("the value of `{name}`"))?;
                self.require(&ENHANCED, span, |_| "a layout value that is no literal".into())?;
                number
            }
        };
        if number < lowest.into() || number > highest.into() {
            return self.fail(
                span,
                format!("`{name}` must be from {lowest} to {highest}, but is {number}"),
            );
        }
        Ok(number as u32)
    }
}
