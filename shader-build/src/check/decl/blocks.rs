//! Declarations of interface blocks and buffer references.

use rustc_hash::FxHashMap;

use super::block_rules::{
    check_block_storage, inherit, warn_of_forward_qualifiers, warn_of_low_alignment,
};
use super::heaps::declare_heap_block;
use super::qualifiers::Declared;
use super::specifiers::MemberList;
use crate::check::Checker;
use crate::check::interface::per_vertex::size_newest_variable;
use crate::check::log::Checked;
use crate::check::scope::{Meaning, declared_twice};
use crate::check::types::set_members;
use crate::ir::{Block, Variable};
use crate::language::Extension::EXT_uniform_buffer_unsized_array;
use crate::language::layout_qualifiers::Site;
use crate::language::{Dialect, Keyword, Keywords, Packing, Storage, StructId, Type};
use crate::source::diagnostic::Span;
use crate::syntax::ast::{Declarator, Members, Name, Qualifier};

/// The default of `buffer_reference_align`.
const REFERENCE_ALIGN: u32 = 16;

/// What the declarations so far have said about blocks.
#[derive(Default)]
pub(crate) struct Blocks {
    /// For uniform, buffer and shared blocks.
    defaults: [BlockDefaults; 3],
    /// Where each name is taken, by its symbol and its interface.
    names: FxHashMap<(u32, u8), Span>,
    /// What was said of each `buffer_reference` block before its definition, and where.
    forward_declarations: FxHashMap<StructId, Vec<(Declared, Span)>>,
}

#[derive(Clone, Copy, Default)]
struct BlockDefaults {
    packing: Option<Packing>,
    row_major: Option<bool>,
}

impl Blocks {
    fn defaults_of(&mut self, storage: Storage) -> &mut BlockDefaults {
        &mut self.defaults[match storage {
            Storage::Uniform | Storage::PushConstant => 0,
            Storage::Shared => 2,
            _ => 1,
        }]
    }

    /// `layout(std430, row_major) buffer;` and the like.
    pub fn set_defaults(&mut self, declared: &Declared) {
        let defaults = self.defaults_of(declared.storage);
        defaults.packing = declared.packing.or(defaults.packing);
        defaults.row_major = declared.qualifiers.row_major.or(defaults.row_major);
    }

    fn kind_of(&mut self, dialect: &Dialect, declared: &Declared) -> Block {
        let default = self.defaults_of(declared.storage).packing;
        let packing = match declared.storage {
            Storage::Uniform => Some(default.unwrap_or(Packing::Std140)),
            Storage::Buffer | Storage::Shared => Some(default.unwrap_or(Packing::Std430)),
            Storage::PushConstant
            | Storage::ShaderRecord
            | Storage::TaskInput
            | Storage::TaskOutput => Some(Packing::Std430),
            _ => None,
        };
        Block {
            packing: declared.packing.or(packing),
            is_storage: declared.storage == Storage::Buffer,
            is_open_ended: match declared.storage {
                Storage::Uniform => dialect.has(EXT_uniform_buffer_unsized_array),
                other => other == Storage::Buffer || other.is_heap(),
            },
            reference_align: declared
                .is_reference
                .then(|| declared.reference_align.unwrap_or(REFERENCE_ALIGN)),
        }
    }
}

impl Checker<'_> {
    pub fn block(
        &mut self,
        qualifiers: &[Qualifier],
        name: Name,
        lines: &[Members],
        instance: Option<&Declarator>,
    ) -> Checked {
        let outcome =
            self.qualifiers(qualifiers, Site::Block, Storage::Private).and_then(|declared| {
                match self.cx.text(name.symbol).starts_with("gl_") {
                    true => self.redeclare_block(&declared, name, lines, instance),
                    false => self.own_block(&declared, name, lines, instance),
                }
            });
        if outcome.is_err() {
            self.scopes.poison(&self.cx.module, name);
            match instance {
                Some(instance) => self.scopes.poison(&self.cx.module, instance.name),
                None => lines
                    .iter()
                    .flat_map(|line| &line.declarators)
                    .for_each(|member| self.scopes.poison(&self.cx.module, member.name)),
            }
        }
        outcome
    }

    /// The type of a block that is defined as a member of a heap block, and has the member's name.
    pub fn inner_block(
        &mut self,
        qualifiers: &[Qualifier],
        name: Name,
        lines: &[Members],
    ) -> Checked<Type> {
        let mut declared = self.qualifiers(qualifiers, Site::Block, Storage::Private)?;
        let message = "a block in a heap must be `uniform` or `buffer`";
        self.cx.refuse(!declared.storage.has_binding(), name.span, message)?;
        if !declared.is_reference {
            declared.qualifiers.keywords = declared.qualifiers.keywords.with(Keyword::BufferType);
        }
        let outer = self.scopes.enter();
        let defined = self.define_block(&declared, name, lines);
        self.scopes.leave(outer);
        defined.map(
            |(id, _)| if declared.is_reference { Type::Reference(id) } else { Type::Buffer(id) },
        )
    }

    /// Declares a block's name and members. Also returns the `xfb_stride` that one of those has.
    fn define_block(
        &mut self,
        declared: &Declared,
        name: Name,
        lines: &[Members],
    ) -> Checked<(StructId, Option<u32>)> {
        let storage = declared.storage;
        let span = name.span;
        check_block_storage(self.cx, declared, span)?;
        let block = self.blocks.kind_of(&self.cx.dialect, declared);
        let id = match declared.is_reference {
            true => self.reference_block(name, declared)?,
            false if declared.qualifiers.has(Keyword::BufferType) => {
                let id = self.cx.module.types.add_struct(Some(name.symbol), span, Some(block));
                self.scopes.declare(self.cx, name, Meaning::Type(Type::Buffer(id)))?;
                id
            }
            false => self.named_block(name, storage, block)?,
        };
        if !self.cx.module.types[id].members.is_empty() {
            return Err(declared_twice(self.cx, name, self.cx.module.types[id].span));
        }
        self.cx.module.types[id].block = Some(block);
        self.cx.module.types[id].span = span;
        let MemberList { mut members, xfb_stride } =
            self.members(lines, Site::BlockMember, storage)?;
        let row_major =
            declared.qualifiers.row_major.or(self.blocks.defaults_of(storage).row_major);
        let count = members.len();
        for (index, member) in members.iter_mut().enumerate() {
            inherit(
                self.cx,
                member,
                declared,
                row_major,
                block.is_open_ended && index + 1 == count,
            )?;
        }
        set_members(self.cx, id, members)?;
        for (forward, at) in self.blocks.forward_declarations.remove(&id).unwrap_or_default() {
            warn_of_forward_qualifiers(&mut self.cx.log, &forward, at, declared, block);
        }
        if let Some(align) = declared.reference_align {
            warn_of_low_alignment(self.cx, id, align, span);
        }
        Ok((id, xfb_stride))
    }

    fn own_block(
        &mut self,
        declared: &Declared,
        name: Name,
        lines: &[Members],
        instance: Option<&Declarator>,
    ) -> Checked {
        let storage = declared.storage;
        let (id, xfb_stride) = self.define_block(declared, name, lines)?;
        if declared.qualifiers.has(Keyword::BufferType) {
            return self.cx.refuse(
                instance.is_some(),
                name.span,
                "a `buffer_type` has no instance name",
            );
        }
        if declared.is_reference && instance.is_none() {
            return Ok(());
        }
        let ty =
            self.arrayed(Type::Struct(id), instance.map_or(&[], |instance| &instance.dimensions))?;
        let (symbol, span) = instance
            .map_or((None, name.span), |instance| (Some(instance.name.symbol), instance.name.span));
        let dimensions =
            self.cx.module.types.depth(ty) - self.cx.module.types.depth(Type::Struct(id));
        let message = "Vulkan has no arrays of arrays of descriptors";
        self.cx.refuse(storage.has_binding() && dimensions > 1, span, message)?;
        let is_single = matches!(storage, Storage::PushConstant | Storage::ShaderRecord);
        let message = "there are no arrays of push-constant or shader-record blocks";
        self.cx.refuse(is_single && dimensions > 0, span, message)?;
        let is_task_array =
            matches!(storage, Storage::TaskInput | Storage::TaskOutput) && dimensions > 0;
        self.cx.refuse(is_task_array, span, "there are no arrays of `taskNV` blocks")?;
        let is_shared_array = storage == Storage::Shared && dimensions > 0;
        self.cx.refuse(is_shared_array, span, "there are no arrays of shared blocks")?;
        let mut variable = Variable::new(symbol, span, ty, storage, declared.qualifiers);
        // These are about the members, which have inherited them.
        variable.qualifiers.keywords = variable
            .qualifiers
            .keywords
            .without(const { Keywords::of(&[Keyword::PerView, Keyword::Task]) });
        if storage == Storage::PushConstant {
            variable.qualifiers.keywords = variable.qualifiers.keywords.without(Keywords::MEMORY);
        }
        let variable = if storage.is_heap() {
            declare_heap_block(self.cx, variable, declared.heap_offset)?
        } else {
            self.check_variable(&mut variable, declared.xfb_stride.or(xfb_stride))?;
            self.cx.module.add_global(variable)
        };
        match instance {
            Some(instance) => {
                self.scopes.declare(self.cx, instance.name, Meaning::Variable(variable))?
            }
            None => {
                for (index, member) in lines.iter().flat_map(|line| &line.declarators).enumerate() {
                    self.scopes.declare(
                        self.cx,
                        member.name,
                        Meaning::Member(variable, index as u32),
                    )?;
                }
            }
        }
        size_newest_variable(&mut self.cx.module, &mut self.cx.log, &self.sizes)
    }

    /// `layout(buffer_reference) buffer Node;`
    pub fn forward_declaration(&mut self, name: Name, declared: Declared) -> Checked {
        let id = self.reference_block(name, &declared)?;
        self.blocks.forward_declarations.entry(id).or_default().push((declared, name.span));
        Ok(())
    }

    /// Declares a block's name. Inputs, outputs, uniforms and buffers can each have a block of one
    /// name.
    fn named_block(&mut self, name: Name, storage: Storage, block: Block) -> Checked<StructId> {
        let interface = match storage {
            Storage::Input => 0,
            Storage::Output => 1,
            Storage::Uniform | Storage::PushConstant => 2,
            Storage::Buffer | Storage::ShaderRecord => 3,
            _ => 4,
        };
        if let Some(earlier) = self.blocks.names.insert((name.symbol.0, interface), name.span) {
            return Err(declared_twice(self.cx, name, earlier));
        }
        self.scopes.declare(self.cx, name, Meaning::BlockName)?;
        Ok(self.cx.module.types.add_struct(Some(name.symbol), name.span, Some(block)))
    }

    /// The block that a buffer reference names, declared now unless it was before.
    fn reference_block(&mut self, name: Name, declared: &Declared) -> Checked<StructId> {
        if let Some((Meaning::Type(Type::Reference(id)), _)) = self.scopes.get_here(name.symbol) {
            return Ok(id);
        }
        let block = self.blocks.kind_of(&self.cx.dialect, declared);
        let id = self.cx.module.types.add_struct(Some(name.symbol), name.span, Some(block));
        self.scopes.declare(self.cx, name, Meaning::Type(Type::Reference(id))).map(|()| id)
    }
}
