//! What a variable of each storage may be, and what the declarations so far have settled.

use rustc_hash::FxHashMap;
use spirv::ExecutionMode;

use super::modes::Group;
use super::qualifiers::Declared;
use super::{Checked, Checker};
use crate::ir::*;
use crate::language::Extension::*;
use crate::source::diagnostic::{Report, Span};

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
    /// Where derivatives are needed, and in which function if only a call of that needs them.
    pub derivatives: Vec<(Option<FunctionId>, Span)>,
    /// Errors that count only if the entry point reaches their function.
    pub errors_if_reached: Vec<(FunctionId, Report)>,
    /// What was said of each `buffer_reference` block before its definition, and where.
    pub forward_declarations: FxHashMap<StructId, Vec<(Declared, Span)>>,
    /// The `buffer_reference` blocks whose `readonly` members are written all the same.
    pub written_references: Vec<StructId>,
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
    pub(super) fn check_variable(
        &mut self,
        variable: &mut Variable,
        xfb_stride: Option<u32>,
    ) -> Checked {
        let &mut Variable { span, ty, storage, .. } = variable;
        let (contents, keywords) = (self.contents(ty), variable.qualifiers.keywords);
        if let (Storage::Local, Type::Vector(..) | Type::Matrix(..)) = (storage, ty) {
            // Nothing else can see a local, so `volatile` and its kin have no effect on it.
            variable.qualifiers.keywords = keywords.without(Keywords::MEMORY);
            return self.require_arithmetic(ty, span);
        }
        let is_block = self.module.types.block(ty).is_some();
        if let Type::Array(id) = ty {
            let is_inner_unsized =
                self.module.types.length(self.module.types[id].element) == Some(Length::Unsized);
            self.refuse(is_inner_unsized, span, "only an array's outermost size can be left out")?;
        }
        if !storage.is_varying() {
            let is_interpolated = keywords.any(Keywords::VARYING);
            self.refuse(
                is_interpolated,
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
            self.refuse(
                !is_allowed,
                span,
                "only inputs and ordinary variables can be `nonuniformEXT`",
            )?;
        }
        let is_ordinary = matches!(storage, Storage::Local | Storage::Private | Storage::Constant);
        if contents.any(Contents::RAY_QUERY) {
            self.refuse(!is_ordinary, span, "a ray query cannot have a storage qualifier")?;
        } else if contents.any(Contents::OPAQUE) && storage != Storage::Uniform {
            return self.fail(
                span,
                format!("a variable of the opaque type {} must be `uniform`", self.shown(ty)),
            );
        }
        let is_stored_matrix = contents.any(Contents::COOPERATIVE) && !is_ordinary;
        self.refuse(
            is_stored_matrix,
            span,
            "a cooperative matrix cannot have a storage qualifier",
        )?;
        match storage {
            Storage::Input | Storage::Output => self.check_varying(variable, xfb_stride)?,
            Storage::Uniform if !is_block => self.check_opaque_uniform(variable)?,
            Storage::Uniform | Storage::Buffer if is_block => self.require_binding(variable)?,
            Storage::Buffer => {
                return self.fail(span, "a `buffer` variable must be a member of a block");
            }
            Storage::Constant => self.check_constant_id(variable)?,
            Storage::Local | Storage::Private | Storage::RayPayload | Storage::CallableData => {}
            _ => self.check_uniqueness(storage, is_block, span)?,
        }
        let has_stray_id =
            storage != Storage::Constant && variable.qualifiers.constant_id.is_some();
        self.refuse(has_stray_id, span, "`constant_id` needs `const`")?;
        if !is_block && !storage.is_varying() {
            self.require_arithmetic(ty, span)?;
        }
        let needs_size = self.dialect.version.es
            && !variable.per_vertex
            && !(storage.has_binding() && self.dialect.has(EXT_nonuniform_qualifier));
        let lacks_size = needs_size && self.module.types.length(ty) == Some(Length::Unsized);
        self.refuse(lacks_size, span, "GLSL ES arrays need a size")
    }

    pub(super) fn check_memory_qualifiers(
        &mut self,
        ty: Type,
        keywords: Keywords,
        span: Span,
    ) -> Checked {
        let is_allowed = match self.module.types.innermost(ty) {
            Type::Image(Image { class: ImageClass::Storage, .. }) | Type::Reference(_) => true,
            Type::Image(_) => {
                keywords.and(Keywords::MEMORY) == Keywords::NONE.with(Keyword::NonPrivate)
            }
            _ => false,
        };
        self.refuse(!is_allowed, span, "only images and buffers have memory qualifiers")?;
        self.note_coherent_reference(ty, keywords, span)
    }

    /// A reference has nothing to decorate, so its coherence can be said only on each access, under this model.
    pub(super) fn note_coherent_reference(
        &mut self,
        ty: Type,
        keywords: Keywords,
        span: Span,
    ) -> Checked {
        let is_coherent = keywords.any(Keywords::COHERENCE.with(Keyword::NonPrivate));
        match self.module.types.innermost(ty) {
            Type::Reference(_) if is_coherent => self.use_vulkan_memory_model(span),
            _ => Ok(()),
        }
    }

    fn check_constant_id(&mut self, variable: &Variable) -> Checked {
        let (Some(id), span) = (variable.qualifiers.constant_id, variable.span) else {
            return Ok(());
        };
        self.refuse(!variable.ty.is_scalar(), span, "a specialization constant must be a scalar")?;
        let is_literal = variable.initializer.is_some_and(|value| self.module[value].is_constant());
        self.refuse(
            !is_literal,
            span,
            "a specialization constant's default cannot depend on another one",
        )?;
        match self.interface.constant_ids.insert(id, span) {
            Some(earlier) => {
                let report = Report::error(span, format!("`constant_id` {id} is already taken"))
                    .related(earlier, "taken here");
                Err(self.report(report))
            }
            None => Ok(()),
        }
    }

    fn check_uniqueness(&mut self, storage: Storage, is_block: bool, span: Span) -> Checked {
        let Some(&(_, earlier, was_block)) =
            self.interface.firsts.iter().find(|first| first.0 == storage)
        else {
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
}
