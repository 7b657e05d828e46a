//! Reads the reflection from the IR, and from what the module turned out to use.

use rustc_hash::{FxHashMap, FxHashSet};

use super::model::{
    Block, BuiltInBlock, Constant, Dimension, Image, Length, Member, Origin, Reflection, Resource,
    ResourceKind, SpecConstant, Struct, Type, Varying,
};
use crate::ir::layout::{Layout, round_up};
use crate::ir::{
    self, Dim, ExprKind, ImageClass, Keyword, Module, Storage, StructId, Usage, Variable,
    VariableId, VariableUse,
};
use crate::language::builtins::WORKGROUP;
use crate::language::{OpaqueType, needs};
use crate::source::SourceMap;
use crate::source::diagnostic::Span;
use crate::spv::Declarations;

struct Collector<'a> {
    module: &'a Module,
    source: &'a dyn SourceMap,
    usage: &'a Usage,
    /// Each struct with its layout, at the index that it has in the reflection.
    structs: Vec<(StructId, Option<Layout>)>,
    indices: FxHashMap<(StructId, Option<usize>), usize>,
    /// The samplers that were split from combined ones.
    split_samplers: FxHashSet<VariableId>,
}

pub(crate) fn reflect(
    module: &Module,
    usage: &Usage,
    declarations: &Declarations,
    source: &dyn SourceMap,
) -> Reflection {
    let mut collector = Collector {
        module,
        source,
        usage,
        structs: Vec::new(),
        indices: FxHashMap::default(),
        split_samplers: module.globals.iter().filter_map(|&id| module[id].sampler).collect(),
    };
    let mut reflection = Reflection {
        capabilities: declarations
            .capabilities
            .iter()
            .map(|capability| format!("{capability:?}"))
            .chain(declarations.numbered.iter().copied().map(needs::name_of_newer))
            .collect(),
        extensions: declarations.extensions.clone(),
        workgroup_size: (WORKGROUP.has(module.stage) && module.modes.tile_rate.is_none())
            .then(|| [0, 1, 2].map(|axis| workgroup_axis(module, axis))),
        files: source.names_and_texts().iter().map(|&(name, _)| name.to_owned()).collect(),
        ..Reflection::empty(module.stage, (1, module.spirv))
    };
    for &id in &module.globals {
        collector.global(id, &mut reflection);
    }
    for variable in module.variables.iter().filter(|it| {
        it.qualifiers.is_in_heap && !it.storage.is_heap() || it.qualifiers.is_in_other_bank()
    }) {
        if let ir::Type::Struct(id) = module.types.innermost(variable.ty) {
            collector.block_index(id);
        }
    }
    // A shader that only receives addresses as integers still needs their blocks described.
    for id in module
        .types
        .struct_ids()
        .filter(|&id| module.types.reference_align(ir::Type::Struct(id)).is_some())
    {
        collector.block_index(id);
    }
    while let Some(&(id, layout)) = collector.structs.get(reflection.structs.len()) {
        reflection.structs.push(collector.structure(id, layout));
    }
    reflection
}

fn workgroup_axis(module: &Module, axis: usize) -> Length {
    let default = module.modes.local_size[axis].unwrap_or(1);
    match module.modes.local_size_constants[axis] {
        Some(constant) => {
            Length::Specialized { default, id: module[constant].qualifiers.constant_id }
        }
        None => Length::Fixed(default),
    }
}

impl Collector<'_> {
    fn global(&mut self, id: VariableId, reflection: &mut Reflection) {
        let variable = &self.module[id];
        let usage = self.usage[id];
        match variable.storage {
            Storage::Uniform | Storage::Buffer => {
                reflection.resources.push(self.resource(id, usage))
            }
            Storage::PushConstant if variable.qualifiers.is_in_other_bank() => {}
            Storage::PushConstant => reflection.push_constants = self.block(variable, usage),
            Storage::ShaderRecord => reflection.shader_record = self.block(variable, usage),
            // The stages on either side meet at its location, so linking must not move it.
            Storage::Input
                if self.module.is_user_varying(variable)
                    && self.module.passes_through(variable) =>
            {
                let passed = Varying { automatic: false, used: true, ..self.varying(id) };
                reflection.outputs.push(passed.clone());
                reflection.inputs.push(passed);
            }
            Storage::Input if self.module.is_user_varying(variable) => {
                reflection.inputs.push(self.varying(id))
            }
            Storage::Output if self.module.is_user_varying(variable) => {
                reflection.outputs.push(self.varying(id))
            }
            Storage::Input | Storage::Output if usage.id.is_some() => {
                self.built_in_block(variable, reflection)
            }
            Storage::Constant => match (self.constant(variable), variable.qualifiers.constant_id) {
                (_, Some(_)) if self.is_named_otherwise(id) => {}
                (_, Some(id)) if reflection.spec_constants.iter().any(|it| it.id == id) => {}
                (Some(default), Some(id)) => {
                    reflection.spec_constants.push(SpecConstant { id, default })
                }
                (constant, _) => reflection.constants.extend(constant),
            },
            _ => {}
        }
    }

    fn built_in_block(&self, variable: &Variable, reflection: &mut Reflection) {
        let names = &self.module.names;
        let Some(block) = self.module.types.block(variable.ty) else { return };
        if block.name.is_none_or(|name| names.text(name) != "gl_PerVertex") {
            return;
        }
        let members = block.members.iter().map(|member| names.text(member.name).to_owned());
        let block = BuiltInBlock { members: members.collect(), origin: self.origin(variable.span) };
        if variable.storage == Storage::Input {
            reflection.built_in_inputs = Some(block);
        } else {
            reflection.built_in_outputs = Some(block);
        }
    }

    /// Whether it is a workgroup size whose id belongs to another constant too. An id is listed
    /// once.
    fn is_named_otherwise(&self, constant: VariableId) -> bool {
        let module = self.module;
        let sizes = &self.module.modes.local_size_constants;
        let takes_over = |&other: &VariableId| {
            module[other].qualifiers.constant_id == module[constant].qualifiers.constant_id
                && (other.0 < constant.0 || !sizes.contains(&Some(other)))
        };
        sizes.contains(&Some(constant)) && module.globals.iter().any(takes_over)
    }

    fn origin(&self, span: Span) -> Origin {
        let position = self.source.position(span);
        Origin { file: position.file, line: position.line, column: position.column }
    }

    fn constant(&self, variable: &Variable) -> Option<Constant> {
        let scalar = variable.ty.scalar()?;
        let bits = self.module.literal(variable.initializer?)?;
        Some(Constant {
            name: self.module.public_name(variable).to_owned(),
            scalar,
            bits,
            origin: self.origin(variable.span),
        })
    }

    fn resource(&mut self, id: VariableId, usage: VariableUse) -> Resource {
        let variable = &self.module[id];
        let module = self.module;
        let qualifiers = &variable.qualifiers;
        let element = module.types.innermost(variable.ty);
        let kind = resource_kind(variable.storage, element);
        let (set, binding) = variable.slot();
        let lacks = |keyword| match module.types.block(element) {
            Some(block) => block.members.iter().any(|member| !member.qualifiers.has(keyword)),
            None => !qualifiers.has(keyword),
        };

        let length = module.types.length(variable.ty);
        let implied_count = length.filter(|_| variable.implicitly_sized).map(ir::Length::default);
        Resource {
            name: module.public_name(variable).to_owned(),
            type_name: module.describe(element),
            set,
            binding,
            automatic: variable.automatic,
            kind,
            count: match implied_count {
                Some(_) => Some(Length::Runtime),
                None => length.map(|length| self.length(length)),
            },
            implied_count,
            readable: lacks(Keyword::WriteOnly),
            writable: kind.is_storage() && lacks(Keyword::ReadOnly),
            used: usage.is_used,
            block: if let ir::Type::Struct(id) = element {
                Some(self.block_index(id))
            } else {
                None
            },
            image: if let ir::Type::Image(image) = element {
                Some(image_shape(image, qualifiers.format))
            } else {
                None
            },
            comparison: usage.is_compared
                || matches!(
                    element,
                    ir::Type::Sampler { shadow: true }
                        | ir::Type::Image(ir::Image { shadow: true, .. })
                ),
            input_attachment_index: qualifiers.input_attachment_index,
            origin: self.origin(variable.span),
            id: usage.id,
            is_split_sampler: self.split_samplers.contains(&id),
        }
    }

    fn block(&mut self, variable: &Variable, usage: VariableUse) -> Option<Block> {
        let types = &self.module.types;
        let ir::Type::Struct(id) = variable.ty else { return None };
        let laid_out = Layout::of_block(types, variable.ty)?.members(types, id);
        let offset = laid_out.offsets.iter().min()? / 4 * 4;
        let name = self.module.public_name(variable).to_owned();
        let size = round_up(laid_out.end, 4) - offset;
        Some(Block { name, block: self.block_index(id), offset, size, used: usage.is_used })
    }

    fn varying(&mut self, id: VariableId) -> Varying {
        let variable = &self.module[id];
        let module = self.module;
        let qualifiers = &variable.qualifiers;
        let ty = module.per_vertex_type(variable);
        let members = module.types.block(ty).map_or(&[][..], |block| &block.members);
        let has = |keyword| {
            qualifiers.has(keyword)
                || members.first().is_some_and(|member| member.qualifiers.has(keyword))
        };
        let location = qualifiers
            .location
            .or_else(|| members.iter().filter_map(|member| member.qualifiers.location).min())
            .unwrap_or(0);
        let id_of = |variable| self.usage[variable].id.expect("every input and output is declared");
        let ids = match module.splits.get(&id) {
            Some(split) => {
                let distance = |part: VariableId| {
                    module[part].qualifiers.location.map_or(0, |at| at - location)
                };
                let ids = split.parts.iter().map(|&part| (id_of(part), distance(part)));
                ids.collect()
            }
            None => vec![(id_of(id), 0)],
        };
        Varying {
            name: module.public_name(variable).to_owned(),
            ty: self.type_of(ty, None),
            location,
            locations: module.types.locations(ty),
            component: qualifiers.component.unwrap_or(0),
            index: qualifiers.index.unwrap_or(0),
            automatic: variable.automatic,
            patch: has(Keyword::Patch),
            per_primitive: has(Keyword::PerPrimitive),
            used: self.usage[id].is_used,
            origin: self.origin(variable.span),
            per_sample: qualifiers.has(Keyword::Sample)
                || members.iter().any(|member| member.qualifiers.has(Keyword::Sample)),
            ids,
            spirv_name: None,
        }
    }

    fn length(&self, length: ir::Length) -> Length {
        match length {
            ir::Length::Fixed(length) => Length::Fixed(length),
            ir::Length::Unsized => Length::Runtime,
            ir::Length::Specialized { expr, default } => match self.module[expr].kind {
                ExprKind::Variable(constant) => Length::Specialized {
                    default,
                    id: self.module[constant].qualifiers.constant_id,
                },
                _ => Length::Specialized { default, id: None },
            },
        }
    }

    fn block_index(&mut self, id: StructId) -> usize {
        self.struct_index(id, Layout::of_block(&self.module.types, ir::Type::Struct(id)))
    }

    fn struct_index(&mut self, id: StructId, layout: Option<Layout>) -> usize {
        let key = layout.map(|layout| layout.key(&self.module.types, ir::Type::Struct(id)));
        *self.indices.entry((id, key)).or_insert_with(|| {
            self.structs.push((id, layout));
            self.structs.len() - 1
        })
    }

    fn type_of(&mut self, ty: ir::Type, layout: Option<Layout>) -> Type {
        let types = &self.module.types;
        let stride = || layout.map_or(0, |layout| layout.stride(types, ty));
        match ty {
            ir::Type::Vector(scalar, size @ 2..) => Type::Vector(scalar, size),
            ir::Type::Vector(scalar, _) => Type::Scalar(scalar),
            ir::Type::Matrix(scalar, columns, rows) => Type::Matrix {
                scalar,
                columns,
                rows,
                stride: stride(),
                row_major: layout.is_some_and(|layout| layout.row_major),
            },
            ir::Type::Array(id) => Type::Array {
                element: Box::new(self.type_of(types[id].element, layout)),
                length: self.length(types[id].length),
                stride: stride(),
            },
            ir::Type::Long(scalar, id) => Type::Array {
                element: Box::new(Type::Scalar(scalar)),
                length: self.length(types.long(id)),
                stride: stride(),
            },
            ir::Type::Struct(id) => Type::Struct(self.struct_index(id, layout)),
            ir::Type::Reference(id) => Type::Reference(self.block_index(id)),
            _ => unreachable!("no other type gets into a block, an input or an output"),
        }
    }

    fn structure(&mut self, id: StructId, layout: Option<Layout>) -> Struct {
        let module = self.module;
        let declared = &self.module.types[id];
        let laid_out = layout.map(|layout| layout.members(&module.types, id));
        let mut members = Vec::with_capacity(declared.members.len());
        for member in &declared.members {
            let layout = layout.map(|layout| layout.of_member(member));
            members.push(Member {
                name: module.names.text(member.name).to_owned(),
                ty: self.type_of(module.types.of_one_view(member.ty, &member.qualifiers), layout),
                offset: laid_out.map_or(0, |laid_out| laid_out.offsets[members.len()]),
                size: layout.map_or(0, |layout| layout.extent(&module.types, member.ty).size),
                location: member.qualifiers.location,
                component: member.qualifiers.component.unwrap_or(0),
                patch: member.qualifiers.has(Keyword::Patch),
                per_primitive: member.qualifiers.has(Keyword::PerPrimitive),
                origin: self.origin(member.span),
            });
        }
        Struct {
            name: declared.name.map_or("", |name| module.names.text(name)).to_owned(),
            is_block: declared.block.is_some(),
            packing: layout.map(|layout| layout.packing),
            size: laid_out.map_or(0, |laid_out| laid_out.end),
            align: laid_out.map_or(0, |laid_out| laid_out.align),
            members,
            origin: self.origin(declared.span),
        }
    }
}

fn resource_kind(storage: Storage, element: ir::Type) -> ResourceKind {
    match element {
        ir::Type::Image(image) => ResourceKind::of_image(image),
        ir::Type::Sampler { .. } => ResourceKind::Sampler,
        ir::Type::Opaque(OpaqueType::AccelerationStructure) => ResourceKind::AccelerationStructure,
        ir::Type::StorageTensor(..) => ResourceKind::Tensor,
        ir::Type::Opaque(other) => unreachable!("no kind of descriptor is known for {other:?}"),
        _ if storage == Storage::Buffer => ResourceKind::StorageBuffer,
        _ => ResourceKind::UniformBuffer,
    }
}

fn image_shape(image: ir::Image, format: Option<&ir::Format>) -> Image {
    let dimension = match image.dim {
        _ if image.class == ImageClass::Subpass => Dimension::Subpass,
        Dim::D1 => Dimension::D1,
        Dim::D2 | Dim::Rect => Dimension::D2,
        Dim::D3 => Dimension::D3,
        Dim::Cube => Dimension::Cube,
        Dim::Buffer => Dimension::Buffer,
    };
    let ir::Image { arrayed, multisampled, scalar, .. } = image;
    Image {
        dimension,
        arrayed,
        multisampled,
        scalar,
        format: format.map(|format| format.name.to_owned()),
    }
}
