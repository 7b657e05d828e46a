//! What a variable of each storage may be: the rules for resources, inputs and outputs.

use rustc_hash::FxHashMap;
use spirv::ExecutionMode;

use super::modes::Group;
use super::{Checked, Checker};
use crate::diagnostic::{Report, Span};
use crate::ir::*;
use crate::language::Extension::*;
use crate::language::{Gate, Stage};

/// What the declarations so far have said about the shader's interface.
#[derive(Default)]
pub(super) struct Interface {
    pub modes: Vec<(Group, ExecutionMode, Span)>,
    /// The default packing and matrix order of uniform, buffer and shared blocks.
    block_defaults: [(Option<Packing>, Option<bool>); 3],
    pub block_names: FxHashMap<(u32, u8), Span>,
    pub xfb_buffer: u32,
    pub stream: u32,
    /// An `xfb_stride` that stood on a member of the block being declared.
    pub member_xfb_stride: Option<u32>,
    /// A layout qualifier of the current declaration that only a redeclared built-in may have.
    pub redeclaration_layout: Option<Span>,
    pub all_invariant: bool,
    constant_ids: FxHashMap<u32, Span>,
    /// For each specialization constant that is part of a type, the expression that stands for it there.
    pub length_constants: FxHashMap<VariableId, ExprId>,
    pub first_derivative: Option<Span>,
    /// The calls in the initialisers of globals, which count as the entry point's.
    pub initializer_calls: Vec<(FunctionId, Span)>,
    /// How many of `beginInvocationInterlockARB` and `endInvocationInterlockARB` have been called.
    pub interlock_calls: u8,
    /// The first variable of each storage that admits only one, or only blocks.
    firsts: Vec<(Storage, Span, bool)>,
}

impl Interface {
    pub fn block_defaults(&mut self, storage: Storage) -> &mut (Option<Packing>, Option<bool>) {
        &mut self.block_defaults[match storage {
            Storage::Uniform | Storage::PushConstant => 0,
            Storage::Shared => 2,
            _ => 1,
        }]
    }
}

impl Checker<'_> {
    /// Checks a variable or a block's instance, and completes it with what its declaration inherits.
    pub(super) fn check_variable(&mut self, variable: &mut Variable, xfb_stride: Option<u32>) -> Checked {
        let &mut Variable { span, ty, storage, .. } = variable;
        let (contents, keywords) = (self.contents(ty), variable.qualifiers.keywords);
        if let (Storage::Local, Type::Vector(..) | Type::Matrix(..), false) =
            (storage, ty, keywords.any(Keywords::MEMORY))
        {
            return self.require_arithmetic(ty, span);
        }
        let is_block = self.module.types.block(ty).is_some();
        if let Type::Array(id) = ty {
            let is_inner_unsized = self.module.types.length(self.module.types[id].element) == Some(Length::Unsized);
            self.refuse(is_inner_unsized, span, "only an array's outermost size can be left out")?;
        }
        if !storage.is_varying() {
            self.refuse(
                keywords.any(Keywords::VARYING),
                span,
                "only inputs and outputs have interpolation and auxiliary qualifiers",
            )?;
        }
        if keywords.has(Keyword::Invariant) {
            self.check_invariant(storage, span)?;
        }
        if keywords.any(Keywords::MEMORY) && !is_block && storage != Storage::Shared {
            self.check_memory_qualifiers(ty, keywords, span)?;
        }
        if keywords.has(Keyword::NonUniform) {
            let is_allowed = matches!(storage, Storage::Local | Storage::Private | Storage::Input);
            self.refuse(!is_allowed, span, "only inputs and ordinary variables can be `nonuniformEXT`")?;
        }
        let is_ordinary = matches!(storage, Storage::Local | Storage::Private | Storage::Constant);
        if contents.any(Contents::RAY_QUERY) {
            self.refuse(!is_ordinary, span, "a ray query cannot have a storage qualifier")?;
        } else if contents.any(Contents::OPAQUE) && storage != Storage::Uniform {
            return self.fail(span, format!("a variable of the opaque type {} must be `uniform`", self.shown(ty)));
        }
        self.refuse(
            contents.any(Contents::COOPERATIVE) && !is_ordinary,
            span,
            "a cooperative matrix cannot have a storage qualifier",
        )?;
        match storage {
            Storage::Input | Storage::Output => self.check_varying(variable, xfb_stride)?,
            Storage::Uniform if !is_block => self.check_opaque_uniform(variable)?,
            Storage::Uniform | Storage::Buffer if is_block => self.require_binding(variable)?,
            Storage::Buffer => return self.fail(span, "a `buffer` variable must be a member of a block"),
            Storage::Constant => self.check_constant_id(variable)?,
            Storage::Local | Storage::Private | Storage::RayPayload | Storage::CallableData => {}
            _ => self.check_uniqueness(storage, is_block, span)?,
        }
        self.refuse(
            storage != Storage::Constant && variable.qualifiers.constant_id.is_some(),
            span,
            "`constant_id` needs `const`",
        )?;
        if !is_block && !storage.is_varying() {
            self.require_arithmetic(ty, span)?;
        }
        let needs_size = self.dialect.version.es
            && !variable.per_vertex
            && !(storage.has_binding() && self.dialect.has(EXT_nonuniform_qualifier));
        self.refuse(
            needs_size && self.module.types.length(ty) == Some(Length::Unsized),
            span,
            "GLSL ES arrays need a size",
        )
    }

    pub(super) fn check_memory_qualifiers(&mut self, ty: Type, keywords: Keywords, span: Span) -> Checked {
        let is_allowed = match self.module.types.innermost(ty) {
            Type::Image(Image { class: ImageClass::Storage, .. }) | Type::Reference(_) => true,
            Type::Image(_) => keywords.and(Keywords::MEMORY) == Keywords::NONE.with(Keyword::NonPrivate),
            _ => false,
        };
        self.refuse(!is_allowed, span, "only images and buffers have memory qualifiers")?;
        self.note_coherent_reference(ty, keywords, span)
    }

    /// A reference has nothing to decorate, so its coherence can be said only on each access, under this model.
    pub(super) fn note_coherent_reference(&mut self, ty: Type, keywords: Keywords, span: Span) -> Checked {
        let is_coherent = keywords.any(Keywords::COHERENCE.with(Keyword::NonPrivate));
        match self.module.types.innermost(ty) {
            Type::Reference(_) if is_coherent => self.use_vulkan_memory_model(span),
            _ => Ok(()),
        }
    }

    pub(super) fn check_invariant(&mut self, storage: Storage, span: Span) -> Checked {
        let is_old_input =
            storage == Storage::Input && self.dialect.stage != Stage::Vertex && !self.dialect.since(420, 300);
        self.refuse(storage != Storage::Output && !is_old_input, span, "only an output can be `invariant`")
    }

    fn check_constant_id(&mut self, variable: &Variable) -> Checked {
        let (Some(id), span) = (variable.qualifiers.constant_id, variable.span) else { return Ok(()) };
        self.refuse(!variable.ty.is_scalar(), span, "a specialization constant must be a scalar")?;
        let is_literal = variable.initializer.is_some_and(|value| self.module[value].is_constant());
        self.refuse(!is_literal, span, "a specialization constant's default cannot depend on another one")?;
        match self.interface.constant_ids.insert(id, span) {
            Some(earlier) => {
                let report =
                    Report::error(span, format!("`constant_id` {id} is already taken")).related(earlier, "taken here");
                Err(self.report(report))
            }
            None => Ok(()),
        }
    }

    fn check_uniqueness(&mut self, storage: Storage, is_block: bool, span: Span) -> Checked {
        let Some(&(_, earlier, was_block)) = self.interface.firsts.iter().find(|first| first.0 == storage) else {
            self.interface.firsts.push((storage, span, is_block));
            return Ok(());
        };
        let message = match storage {
            Storage::Shared if is_block == was_block => return Ok(()),
            Storage::Shared => "shared variables must be all in blocks or all outside them",
            Storage::PushConstant => "a shader can have only one push-constant block",
            Storage::ShaderRecord => "a shader can have only one shader-record block",
            _ => "a shader can have only one variable with this storage qualifier",
        };
        Err(self.report(Report::error(span, message).related(earlier, "the first is here")))
    }

    fn require_binding(&mut self, variable: &Variable) -> Checked {
        if variable.qualifiers.binding.is_some() || self.options.auto_bindings {
            return Ok(());
        }
        let report = Report::error(
            variable.span,
            format!("`{}` needs `layout(binding = N)`", self.module.public_name(variable)),
        );
        Err(self.report(report.help("or let the compiler choose, with -fauto-bind-uniforms")))
    }

    fn check_opaque_uniform(&mut self, variable: &Variable) -> Checked {
        let Variable { span, ty, ref qualifiers, .. } = *variable;
        if self.contents(ty).any(Contents::SCALARS.or(Contents::REFERENCE)) {
            let report = Report::error(span, format!("Vulkan has no uniform {} outside a block", self.shown(ty)));
            return Err(self.report(report.help("put it in `uniform Name { ... };`, or in a `push_constant` block")));
        }
        let element = self.module.types.innermost(ty);
        let image = if let Type::Image(image) = element { Some(image) } else { None };
        let is_subpass = image.is_some_and(|image| image.class == ImageClass::Subpass);
        match qualifiers.input_attachment_index {
            None => self.refuse(is_subpass, span, "a subpass input needs `layout(input_attachment_index = N)`")?,
            Some(_) => self.refuse(!is_subpass, span, "only a subpass input has an `input_attachment_index`")?,
        }
        match image {
            Some(image @ Image { class: ImageClass::Storage, .. }) => self.check_format(image, qualifiers, span)?,
            _ => self.refuse(qualifiers.format.is_some(), span, "only an image has a format")?,
        }
        let is_flattened = self.module.types.depth(ty) > 1;
        let has_fixed_size = !self.contents(ty).any(Contents::SPECIALIZED);
        self.refuse(
            is_flattened && !has_fixed_size,
            span,
            "nested opaque arrays cannot be sized by specialization constants",
        )?;
        /// Each opaque member becomes a variable, and SPIR-V has a limit on those.
        const MAX_LEAVES: u32 = 65_535;
        if self.module.types.opaque_leaves(ty) > MAX_LEAVES {
            return self.fail(span, format!("the struct has more opaque members than the limit of {MAX_LEAVES}"));
        }
        match element {
            Type::Image(_) | Type::Sampler { .. } => self.require_binding(variable),
            _ => Ok(()),
        }
    }

    fn check_format(&mut self, image: Image, qualifiers: &Qualifiers, span: Span) -> Checked {
        let (is_read, is_written) = (!qualifiers.has(Keyword::WriteOnly), !qualifiers.has(Keyword::ReadOnly));
        match qualifiers.format {
            Some(format) if format.scalar != image.scalar => self
                .fail(span, format!("the format `{}` does not suit {}", format.name, self.shown(Type::Image(image)))),
            Some(format) => {
                let is_limited = self.dialect.version.es && !format.is_atomic();
                self.refuse(
                    is_limited && is_read && is_written,
                    span,
                    "in GLSL ES an image of this format must be `readonly` or `writeonly`",
                )
            }
            None if is_read => {
                let what = |_: &Self| "an image with no format qualifier that is not `writeonly`".into();
                self.require(&Gate::extension(&[EXT_shader_image_load_formatted]), span, what)
            }
            None => Ok(()),
        }
    }

    /// Whether a variable is an array with an element for each vertex or primitive.
    pub(super) fn is_per_vertex(&self, storage: Storage, keywords: Keywords) -> bool {
        match (self.dialect.stage, storage) {
            (Stage::Geometry, Storage::Input) | (Stage::Mesh, Storage::Output) => true,
            (Stage::TessellationControl, _) | (Stage::TessellationEvaluation, Storage::Input) => {
                !keywords.has(Keyword::Patch)
            }
            (Stage::Fragment, Storage::Input) => keywords.has(Keyword::PerVertex),
            _ => false,
        }
    }

    fn check_varying(&mut self, variable: &mut Variable, xfb_stride: Option<u32>) -> Checked {
        let &mut Variable { span, mut ty, storage, .. } = variable;
        let stage = self.dialect.stage;
        if crate::builtins::WORKGROUP.has(stage) && storage == Storage::Input {
            return self.fail(span, format!("a {stage} shader has no inputs of its own"));
        }
        let block = self.module.types.block(ty);
        let members = block.map_or(Vec::new(), |block| block.members.clone());
        let is_all_patch = block.is_some() && members.iter().all(|member| member.qualifiers.has(Keyword::Patch));
        variable.per_vertex = !is_all_patch && self.is_per_vertex(storage, variable.qualifiers.keywords);
        if variable.per_vertex {
            let Type::Array(id) = ty else {
                let name = self.module.public_name(variable);
                return self
                    .fail(span, format!("`{name}` must be an array, with an element for each vertex or primitive"));
            };
            ty = self.module.types[id].element;
        }
        if members.is_empty() {
            self.check_varying_type(ty, storage, &variable.qualifiers, span)?;
        }
        for member in &members {
            self.check_varying_type(member.ty, storage, &member.qualifiers, member.span)?;
        }
        let has_location =
            variable.qualifiers.location.is_some() || members.iter().any(|m| m.qualifiers.location.is_some());
        if !has_location && !self.options.auto_locations {
            let report =
                Report::error(span, format!("`{}` needs `layout(location = N)`", self.module.public_name(variable)));
            return Err(self.report(report.help("or let the compiler choose, with -fauto-map-locations")));
        }
        let is_placed = variable.qualifiers.component.or(variable.qualifiers.index).is_some();
        self.refuse(is_placed && !has_location, span, "`component` and `index` need a `location`")?;
        if storage == Storage::Output {
            self.inherit_output_defaults(variable, xfb_stride)?;
        }
        Ok(())
    }

    fn check_varying_type(&mut self, ty: Type, storage: Storage, qualifiers: &Qualifiers, span: Span) -> Checked {
        let (contents, keywords, is_es) = (self.contents(ty), qualifiers.keywords, self.dialect.version.es);
        self.refuse(contents.any(Contents::BOOL), span, "an input or output cannot hold a `bool`")?;
        self.refuse(contents.any(Contents::BITS_8), span, "Vulkan has no 8-bit inputs or outputs")?;
        self.refuse(contents.any(Contents::REFERENCE), span, "an input or output cannot hold a buffer reference")?;
        let is_input = storage == Storage::Input;
        match self.dialect.stage {
            Stage::Vertex if is_input => {
                self.refuse(contents.any(Contents::STRUCT), span, "a vertex input cannot be a struct")?;
                self.refuse(
                    is_es && contents.any(Contents::ARRAY),
                    span,
                    "in GLSL ES a vertex input cannot be an array",
                )?;
                self.refuse(keywords.any(Keywords::VARYING), span, "a vertex input is not interpolated")?;
            }
            Stage::Fragment if !is_input => {
                let is_wrong = contents.any(Contents::STRUCT.or(Contents::MATRIX).or(Contents::BITS_64));
                self.refuse(is_wrong, span, "a fragment output cannot be a struct, a matrix or of a 64-bit type")?;
                self.refuse(keywords.any(Keywords::VARYING), span, "a fragment output is not interpolated")?;
            }
            Stage::Fragment if contents.any(Contents::INTEGERS.or(Contents::BITS_64)) => {
                let is_flat = keywords.has(Keyword::Flat) || keywords.has(Keyword::PerVertex);
                self.refuse(!is_flat, span, "a fragment input that holds integers or doubles must be `flat`")?;
            }
            stage if keywords.has(Keyword::Patch) => {
                let is_right = is_input == (stage == Stage::TessellationEvaluation);
                self.refuse(!is_right, span, "`patch` is for what the control shader passes to the evaluation shader")?;
            }
            _ => {}
        }
        let is_plain = matches!(self.dialect.stage, Stage::Vertex | Stage::Fragment);
        let is_nested = is_es && is_plain && self.module.types.depth(ty) > 1;
        self.refuse(is_nested, span, "in GLSL ES an input or output cannot nest arrays and structs")
    }
}
