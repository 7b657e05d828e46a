//! What a variable of each storage may be.

use rustc_hash::FxHashMap;

use super::heaps::check_heap;
use super::intrinsics::check_spelled_variable;
use super::resources::{check_opaque_uniform, require_binding};
use super::varyings::{check_invariant, check_varying, with_views};
use crate::check::Checker;
use crate::check::context::Context;
use crate::check::interface::tile_images::check_tile_image;
use crate::check::log::{Checked, Log};
use crate::check::types::require_arithmetic;
use crate::ir::{Array, Length, Variable};
use crate::language::Extension::EXT_nonuniform_qualifier;
use crate::language::{Bits, Contents, Image, ImageClass, Keyword, Keywords, Storage, Type};
use crate::source::diagnostic::{Report, Span};

/// What at most one variable of a shader may have, and where it was first taken.
#[derive(Default)]
pub(crate) struct Claims {
    constant_ids: FxHashMap<u32, (Span, Type, Option<Bits>)>,
    /// The first variable of each storage that admits only one, or that cannot mix blocks with
    /// other variables.
    firsts: Vec<First>,
}

struct First {
    storage: Storage,
    is_block: bool,
    span: Span,
}

impl Claims {
    fn check_constant_id(&mut self, cx: &mut Context, variable: &Variable) -> Checked {
        let Some(id) = variable.qualifiers.constant_id else { return Ok(()) };
        let span = variable.span;
        cx.refuse(!variable.ty.is_scalar(), span, "a specialization constant must be a scalar")?;
        let is_literal = variable.initializer.is_some_and(|value| cx.module[value].is_constant());
        let message = "a specialization constant's default cannot depend on another one";
        cx.refuse(!is_literal, span, message)?;
        let default = variable.initializer.and_then(|value| cx.module.literal(value));
        match self.constant_ids.insert(id, (span, variable.ty, default)) {
            // The application sees one constant, so the two must be alike.
            Some((earlier, ty, value)) if (ty, value) == (variable.ty, default) => {
                cx.report(
                    Report::warning(span, format!("`constant_id` {id} is also another constant's"))
                        .related(earlier, "declared here"),
                );
                Ok(())
            }
            Some((earlier, ..)) => {
                let report = Report::error(span, format!("`constant_id` {id} is already taken"))
                    .related(earlier, "taken here")
                    .help("two constants can share an id if they have one type and one default");
                Err(cx.report(report))
            }
            None => Ok(()),
        }
    }

    fn check_uniqueness(
        &mut self,
        log: &mut Log,
        storage: Storage,
        is_block: bool,
        span: Span,
    ) -> Checked {
        let single = storage.row().single;
        if single.is_none() && storage != Storage::Shared {
            return Ok(());
        }
        let Some(first) = self.firsts.iter().find(|first| first.storage == storage) else {
            self.firsts.push(First { storage, is_block, span });
            return Ok(());
        };
        let message = match single {
            Some(noun) => format!("a shader can have only one {noun}"),
            None if is_block == first.is_block => return Ok(()),
            None => "shared variables must be all in blocks or all outside them".into(),
        };
        Err(log.report(Report::error(span, message).related(first.span, "the first is here")))
    }
}

impl Checker<'_> {
    /// Checks a variable or a block's instance, and completes it with what its declaration
    /// inherits.
    pub fn check_variable(&mut self, variable: &mut Variable, xfb_stride: Option<u32>) -> Checked {
        let &mut Variable { span, ty, storage, .. } = variable;
        let contents = self.cx.contents(ty);
        let keywords = variable.qualifiers.keywords;
        if let (Storage::Local, Type::Vector(..) | Type::Matrix(..)) = (storage, ty) {
            // Nothing else can see a local, so `volatile` and its kin have no effect on it.
            variable.qualifiers.keywords = keywords.without(Keywords::MEMORY);
            return require_arithmetic(self.cx, ty, span);
        }
        let is_block = self.cx.module.types.block(ty).is_some();
        if variable.qualifiers.is_in_heap || variable.qualifiers.descriptor_stride.is_some() {
            check_heap(self.cx, variable)?;
        }
        if keywords.has(Keyword::PerView)
            && !is_block
            && let Type::Array(id) = ty
        {
            let Array { element, length, .. } = self.cx.module.types[id];
            let views = with_views(self.cx, element, storage, span)?;
            variable.ty = self.cx.module.types.array_of(views, length);
        }
        let ty = variable.ty;
        if let Type::Array(id) = ty {
            let is_inner_unsized = self.cx.module.types.length(self.cx.module.types[id].element)
                == Some(Length::Unsized);
            let message = "only an array's outermost size can be left out";
            self.cx.refuse(is_inner_unsized, span, message)?;
        }
        if !storage.is_varying() {
            let is_interpolated = keywords.any(Keywords::VARYING);
            let message = "only inputs and outputs have interpolation and auxiliary qualifiers";
            self.cx.refuse(is_interpolated, span, message)?;
        }
        if keywords.has(Keyword::Invariant) {
            check_invariant(self.cx, storage, span)?;
        }
        if keywords.any(Keywords::MEMORY) && !is_block && storage != Storage::Shared {
            check_memory_qualifiers(self.cx, ty, keywords, span)?;
        }
        if keywords.has(Keyword::NonUniform) {
            let is_allowed = matches!(storage, Storage::Local | Storage::Private | Storage::Input);
            let message = "only inputs and ordinary variables can be `nonuniformEXT`";
            self.cx.refuse(!is_allowed, span, message)?;
        }
        let is_ordinary = matches!(storage, Storage::Local | Storage::Private | Storage::Constant);
        if let Some(object) = self.cx.module.types.object(ty) {
            if !is_ordinary {
                let message = format!("{} cannot have a storage qualifier", object.row().noun);
                return self.cx.fail(span, message);
            }
        } else if storage == Storage::TileImage
            || matches!(
                self.cx.module.types.innermost(ty),
                Type::Image(Image { class: ImageClass::Tile, .. })
            )
        {
            check_tile_image(self.cx, variable)?;
        } else if contents.any(Contents::OPAQUE) && storage != Storage::Uniform {
            let message =
                format!("a variable of the opaque type {} must be `uniform`", self.cx.shown(ty));
            return self.cx.fail(span, message);
        }
        if let Type::Intrinsic(_) = self.cx.module.types.innermost(ty)
            && !is_ordinary
        {
            return check_spelled_variable(self.cx, variable);
        }
        if contents.any(Contents::COOPERATIVE.or(Contents::SUB_BYTE)) && !is_ordinary {
            let message =
                format!("a variable of type {} cannot have a storage qualifier", self.cx.shown(ty));
            return self.cx.fail(span, message);
        }
        match storage {
            Storage::Input | Storage::Output => {
                check_varying(self.cx, &self.outputs, variable, xfb_stride)?
            }
            Storage::Uniform if !is_block => check_opaque_uniform(self.cx, variable)?,
            Storage::Uniform | Storage::Buffer if is_block => require_binding(self.cx, variable)?,
            Storage::Buffer => {
                return self.cx.fail(span, "a `buffer` variable must be a member of a block");
            }
            Storage::ResourceHeap | Storage::SamplerHeap => {
                return self.cx.fail(span, "a variable in a heap must be a member of a block");
            }
            Storage::PushConstant if variable.qualifiers.is_in_other_bank() => {}
            Storage::Constant => self.claims.check_constant_id(self.cx, variable)?,
            _ => self.claims.check_uniqueness(&mut self.cx.log, storage, is_block, span)?,
        }
        let has_stray_id =
            storage != Storage::Constant && variable.qualifiers.constant_id.is_some();
        self.cx.refuse(has_stray_id, span, "`constant_id` needs `const`")?;
        if !is_block && !storage.is_varying() {
            require_arithmetic(self.cx, ty, span)?;
        }
        let is_sized_elsewhere = variable.per_vertex || variable.qualifiers.is_in_heap;
        let needs_size = self.cx.dialect.version.es
            && !is_sized_elsewhere
            && !(storage.has_binding() && self.cx.dialect.has(EXT_nonuniform_qualifier));
        let lacks_size = needs_size && self.cx.module.types.length(ty) == Some(Length::Unsized);
        self.cx.refuse(lacks_size, span, "GLSL ES arrays need a size")
    }
}

fn check_memory_qualifiers(cx: &mut Context, ty: Type, keywords: Keywords, span: Span) -> Checked {
    let is_allowed = match cx.module.types.innermost(ty) {
        Type::Image(Image { class: ImageClass::Storage, .. })
        | Type::StorageTensor(..)
        | Type::Reference(_) => true,
        Type::Image(_) => !keywords.any(
            Keywords::MEMORY.without(Keywords::of(&[Keyword::NonPrivate, Keyword::Nontemporal])),
        ),
        _ => false,
    };
    cx.refuse(!is_allowed, span, "only images and buffers have memory qualifiers")?;
    note_coherent_reference(cx, ty, keywords, span)
}

/// A reference has no variable to decorate. Its coherence can be stated only on each access, and
/// that takes the Vulkan memory model.
pub(super) fn note_coherent_reference(
    cx: &mut Context,
    ty: Type,
    keywords: Keywords,
    span: Span,
) -> Checked {
    let is_coherent = keywords.any(Keywords::COHERENCE.with(Keyword::NonPrivate));
    match cx.module.types.innermost(ty) {
        Type::Reference(_) if is_coherent => cx.use_vulkan_memory_model(span),
        _ => Ok(()),
    }
}
