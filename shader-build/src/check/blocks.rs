//! Interface blocks and buffer references.

use super::qualifiers::{Declared, Site};
use super::scope::Meaning;
use super::varyings::lacks_flat;
use super::{Checked, Checker};
use crate::ir::layout::Layout;
use crate::ir::*;
use crate::language::Extension::*;
use crate::language::{Gate, Stage};
use crate::source::diagnostic::{Report, Span};
use crate::syntax::ast::{Declarator, Members, Name, Qualifier};

/// Sizes and offsets must fit the 32 bits that SPIR-V and Vulkan give them, signed or not.
const MAX_BLOCK_SIZE: u32 = i32::MAX as u32;
/// The default of `buffer_reference_align`.
const REFERENCE_ALIGN: u32 = 16;

impl Checker<'_> {
    pub(super) fn block(
        &mut self,
        qualifiers: &[Qualifier],
        name: Name,
        lines: &[Members],
        instance: Option<&Declarator>,
    ) -> Checked {
        let outcome =
            self.qualifiers(qualifiers, Site::Block, Storage::Private).and_then(|declared| {
                match self.text(name.symbol).starts_with("gl_") {
                    true => self.redeclare_block(&declared, name, lines, instance),
                    false => self.own_block(&declared, name, lines, instance),
                }
            });
        if outcome.is_err() {
            self.poison(name);
            match instance {
                Some(instance) => self.poison(instance.name),
                None => lines
                    .iter()
                    .flat_map(|line| &line.declarators)
                    .for_each(|member| self.poison(member.name)),
            }
        }
        outcome
    }

    fn own_block(
        &mut self,
        declared: &Declared,
        name: Name,
        lines: &[Members],
        instance: Option<&Declarator>,
    ) -> Checked {
        let (storage, span) = (declared.storage, name.span);
        self.check_block_storage(declared, span)?;
        let block = self.block_kind(declared);
        let id = match declared.is_reference {
            true => self.reference_block(name, declared)?,
            false => self.named_block(name, storage, block)?,
        };
        if !self.module.types[id].members.is_empty() {
            return Err(self.declared_twice(name, self.module.types[id].span));
        }
        (self.module.types[id].block, self.module.types[id].span) = (Some(block), span);
        let mut members = self.members(lines, Site::BlockMember, storage)?;
        let count = members.len();
        for (index, member) in members.iter_mut().enumerate() {
            self.inherit(member, declared, index + 1 == count)?;
        }
        self.set_members(id, members)?;
        for (forward, at) in self.interface.forward_declarations.remove(&id).unwrap_or_default() {
            self.warn_of_forward_qualifiers(&forward, at, declared, block);
        }
        if let Some(align) = declared.reference_align {
            self.warn_of_low_alignment(id, align, span);
        }
        if declared.is_reference && instance.is_none() {
            return Ok(());
        }
        let ty =
            self.arrayed(Type::Struct(id), instance.map_or(&[], |instance| &instance.dimensions))?;
        let (symbol, span) = instance
            .map_or((None, span), |instance| (Some(instance.name.symbol), instance.name.span));
        let dimensions = self.module.types.depth(ty) - self.module.types.depth(Type::Struct(id));
        self.refuse(
            storage.has_binding() && dimensions > 1,
            span,
            "Vulkan has no arrays of arrays of descriptors",
        )?;
        let is_single = matches!(storage, Storage::PushConstant | Storage::ShaderRecord);
        self.refuse(
            is_single && dimensions > 0,
            span,
            "there are no arrays of push-constant or shader-record blocks",
        )?;
        let is_shared_array = storage == Storage::Shared && dimensions > 0;
        self.refuse(is_shared_array, span, "there are no arrays of shared blocks")?;
        let mut variable = Variable::new(symbol, span, ty, storage, declared.qualifiers);
        if storage == Storage::PushConstant {
            variable.qualifiers.keywords = variable.qualifiers.keywords.without(Keywords::MEMORY);
        }
        let xfb_stride = declared.xfb_stride.or(self.interface.member_xfb_stride.take());
        self.check_variable(&mut variable, xfb_stride)?;
        let variable = self.add_global(variable);
        match instance {
            Some(instance) => self.declare(instance.name, Meaning::Variable(variable))?,
            None => {
                for (index, member) in lines.iter().flat_map(|line| &line.declarators).enumerate() {
                    self.declare(member.name, Meaning::Member(variable, index as u32))?;
                }
            }
        }
        self.size_per_vertex_arrays_after_declaration()
    }

    /// `layout(buffer_reference) buffer Node;`
    pub(super) fn forward_declaration(&mut self, name: Name, declared: Declared) -> Checked {
        let id = self.reference_block(name, &declared)?;
        self.interface.forward_declarations.entry(id).or_default().push((declared, name.span));
        Ok(())
    }

    /// Only the definition's qualifiers count. Repeating them on a forward declaration is harmless.
    fn warn_of_forward_qualifiers(
        &mut self,
        forward: &Declared,
        span: Span,
        definition: &Declared,
        block: Block,
    ) {
        fn is_lost<T: PartialEq>(said: Option<T>, kept: Option<T>) -> bool {
            said.is_some() && said != kept
        }
        let said = &forward.qualifiers;
        let kept = &definition.qualifiers;
        if is_lost(forward.packing, block.packing)
            || is_lost(forward.reference_align, block.reference_align)
            || is_lost(said.row_major, kept.row_major.or(Some(false)))
            || is_lost(said.align, kept.align)
            || said.keywords.without(kept.keywords) != Keywords::NONE
        {
            let message = "the qualifiers of a forward declaration are ignored";
            self.report(Report::warning(span, message).help("put them on the block's definition"));
        }
    }

    /// Each access is aligned to its own scalars at least, whatever the block says.
    fn warn_of_low_alignment(&mut self, block: StructId, align: u32, span: Span) {
        let largest = self.contents(Type::Struct(block)).largest_scalar_size();
        if align < largest {
            let message = format!(
                "`buffer_reference_align` is {align}, but the block has a scalar of {largest} bytes"
            );
            let help = "every scalar must still lie at a multiple of its own size";
            self.report(Report::warning(span, message).help(help));
        }
    }

    fn check_block_storage(&mut self, declared: &Declared, span: Span) -> Checked {
        let own = &declared.qualifiers;
        let (gate, what) = match (declared.storage, self.dialect.stage) {
            (Storage::Private | Storage::Constant, _) => {
                return self.fail(span, "a block needs a storage qualifier such as `uniform`");
            }
            (Storage::Input, Stage::Vertex) => {
                return self.fail(span, "a vertex shader's inputs cannot be in a block");
            }
            (Storage::Output, Stage::Fragment) => {
                return self.fail(span, "a fragment shader's outputs cannot be in a block");
            }
            (Storage::Input | Storage::Output, _) => {
                let extensions = &[
                    EXT_shader_io_blocks,
                    OES_shader_io_blocks,
                    ARB_separate_shader_objects,
                    EXT_mesh_shader,
                ];
                (Gate::since(150, 320).or(extensions), "an input or output block")
            }
            (Storage::Shared, _) => {
                (Gate::extension(&[EXT_shared_memory_block]).spirv(4), "a shared block")
            }
            _ => (Gate::ALWAYS, ""),
        };
        self.require(&gate, span, |_| what.into())?;
        self.require_packing(declared.storage, declared.packing, span)?;
        let is_bound = own.set.or(own.binding).is_some();
        self.refuse(
            is_bound && !declared.storage.has_binding(),
            span,
            "this kind of block has no `set` or `binding`",
        )?;
        let has_location = own.location.is_some() && declared.storage.is_laid_out();
        self.refuse(has_location, span, "this kind of block has no `location`")?;
        self.refuse(
            own.precision != Precision::None,
            span,
            "a block cannot have a precision qualifier",
        )?;
        let is_interpolated = own.keywords.any(Keywords::of(&[
            Keyword::Smooth,
            Keyword::Flat,
            Keyword::NoPerspective,
            Keyword::Centroid,
            Keyword::Sample,
            Keyword::Invariant,
        ]));
        self.refuse(
            is_interpolated,
            span,
            "interpolation qualifiers and `invariant` go on a block's members",
        )
    }

    pub(super) fn require_packing(
        &mut self,
        storage: Storage,
        packing: Option<Packing>,
        span: Span,
    ) -> Checked {
        match (storage, packing) {
            (Storage::Uniform, Some(Packing::Std430)) => {
                self.require(&Gate::extension(&[EXT_scalar_block_layout]), span, |_| {
                    "a `std430` uniform block".into()
                })
            }
            _ => Ok(()),
        }
    }

    fn block_kind(&mut self, declared: &Declared) -> Block {
        let default = self.interface.block_defaults(declared.storage).0;
        let packing = match declared.storage {
            Storage::Uniform => Some(default.unwrap_or(Packing::Std140)),
            Storage::Buffer | Storage::Shared => Some(default.unwrap_or(Packing::Std430)),
            Storage::PushConstant | Storage::ShaderRecord => Some(Packing::Std430),
            _ => None,
        };
        Block {
            packing: declared.packing.or(packing),
            is_storage: declared.storage == Storage::Buffer,
            reference_align: declared
                .is_reference
                .then(|| declared.reference_align.unwrap_or(REFERENCE_ALIGN)),
        }
    }

    /// Each interface has its own block names.
    fn named_block(&mut self, name: Name, storage: Storage, block: Block) -> Checked<StructId> {
        let interface = match storage {
            Storage::Input => 0,
            Storage::Output => 1,
            Storage::Uniform | Storage::PushConstant => 2,
            Storage::Buffer | Storage::ShaderRecord => 3,
            _ => 4,
        };
        if let Some(earlier) =
            self.interface.block_names.insert((name.symbol.0, interface), name.span)
        {
            return Err(self.declared_twice(name, earlier));
        }
        self.declare(name, Meaning::BlockName)?;
        Ok(self.module.types.add_struct(Some(name.symbol), name.span, Some(block)))
    }

    /// The block that a buffer reference names, declared now unless it was before.
    fn reference_block(&mut self, name: Name, declared: &Declared) -> Checked<StructId> {
        if let Some((Meaning::Type(Type::Reference(id)), _)) = self.scopes.get_here(name.symbol) {
            return Ok(id);
        }
        let block = self.block_kind(declared);
        let id = self.module.types.add_struct(Some(name.symbol), name.span, Some(block));
        self.declare(name, Meaning::Type(Type::Reference(id))).map(|()| id)
    }

    fn inherit(&mut self, member: &mut Member, block: &Declared, is_last: bool) -> Checked {
        let (storage, span, contents) = (block.storage, member.span, self.contents(member.ty));
        let own = &mut member.qualifiers;
        if contents.any(Contents::OPAQUE.or(Contents::COOPERATIVE)) {
            return self.fail(span, format!("a block cannot hold {}", self.shown(member.ty)));
        }
        if let Type::Array(id) = member.ty {
            let Array { element, length, .. } = self.module.types[id];
            let is_inner_unsized = self.contents(element).any(Contents::UNSIZED);
            self.refuse(is_inner_unsized, span, "only an array's outermost size can be left out")?;
            let needs_size = self.dialect.version.es && !(is_last && storage == Storage::Buffer);
            let lacks_size = needs_size && length == Length::Unsized;
            self.refuse(
                lacks_size,
                span,
                "only the last member of a buffer block can lack a size",
            )?;
        }
        if storage.is_varying() {
            self.refuse(
                own.keywords.any(Keywords::MEMORY),
                span,
                "only images and buffers have memory qualifiers",
            )?;
        } else {
            let is_interpolated = own.keywords.any(Keywords::VARYING);
            self.refuse(
                is_interpolated,
                span,
                "only inputs and outputs have interpolation and auxiliary qualifiers",
            )?;
            self.refuse(
                own.location.is_some(),
                span,
                "only members of input and output blocks have a `location`",
            )?;
            own.row_major = own
                .row_major
                .or(block.qualifiers.row_major)
                .or(self.interface.block_defaults(storage).1);
            own.align = own.align.or(block.qualifiers.align);
        }
        if own.has(Keyword::Invariant) {
            self.check_invariant(storage, span)?;
        }
        self.refuse(
            own.has(Keyword::NonUniform),
            span,
            "a block member cannot be `nonuniformEXT`",
        )?;
        own.keywords = own.keywords.or(block.qualifiers.keywords);
        if storage == Storage::Input
            && self.dialect.stage == Stage::Fragment
            && lacks_flat(contents, own.keywords)
            && !own.keywords.any(Keywords::INTERPOLATION)
        {
            // glslc asks for the qualifier only outside blocks, but Vulkan needs it everywhere.
            let message = "this member cannot be interpolated, and is taken to be `flat`";
            let note = "Vulkan interpolates neither integers nor doubles";
            self.report(Report::warning(span, message).note(note));
            own.keywords = own.keywords.with(Keyword::Flat);
        }
        Ok(())
    }

    /// Runs last, when every array has its size.
    pub(super) fn check_block_layouts(&mut self) -> Checked {
        let mut outcome = Ok(());
        for id in self.module.types.struct_ids() {
            if let Some(Block { packing: Some(packing), .. }) = self.module.types[id].block
                && let Some(report) = self.layout_fault(id, Layout::new(packing))
            {
                outcome = Err(self.report(report));
            }
        }
        outcome
    }

    fn layout_fault(&self, id: StructId, layout: Layout) -> Option<Report> {
        let (types, block) = (&self.module.types, &self.module.types[id]);
        let laid_out = layout.members(types, id);
        if laid_out.end > MAX_BLOCK_SIZE {
            return Some(Report::error(
                block.span,
                format!("the block is larger than the limit of {MAX_BLOCK_SIZE} bytes"),
            ));
        }
        if block.members.iter().all(|member| member.qualifiers.offset.is_none()) {
            return None;
        }
        let mut ranges = Vec::new();
        for (member, &offset) in block.members.iter().zip(&laid_out.offsets) {
            let extent = layout.of_member(member).extent(types, member.ty);
            if let Some(written) =
                member.qualifiers.offset.filter(|written| written % extent.align != 0)
            {
                let message = format!(
                    "the offset {written} is not a multiple of the member's alignment, {}",
                    extent.align
                );
                return Some(Report::error(member.span, message));
            }
            let is_endless = types.length(member.ty) == Some(Length::Unsized);
            ranges.push((offset, if is_endless { u32::MAX } else { offset + extent.size }, member));
        }
        ranges.sort_by_key(|range| range.0);
        let pair = ranges.windows(2).find(|pair| pair[1].0 < pair[0].1)?;
        let (earlier, later) = (pair[0].2, pair[1].2);
        let message = format!(
            "{} at offset {} overlaps {}",
            self.quoted(later.name),
            pair[1].0,
            self.quoted(earlier.name)
        );
        Some(
            Report::error(later.span, message)
                .related(earlier.span, format!("starts at offset {}", pair[0].0)),
        )
    }
}
