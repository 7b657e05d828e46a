//! Names that start with `gl_`. A built-in variable or block enters the module when it is first mentioned.

use spirv::{BuiltIn, ExecutionMode};

use super::{Checked, Checker};
use crate::ir::*;
use crate::language::builtins::{
    self, BLOCKS, BuiltInBlock, BuiltInConstant, BuiltInVariable, Elements, RAY_TRACING, VARIABLES,
    View, WORKGROUP,
};
use crate::language::{Gate, Stage};
use crate::source::diagnostic::{Report, Span};
use crate::syntax::ast::Name;

#[derive(Default)]
pub(super) struct Declared {
    variables: Vec<(&'static BuiltInVariable, VariableId)>,
    pub blocks: Vec<(&'static BuiltInBlock, VariableId)>,
}

impl Checker<'_> {
    pub(super) fn built_in_name(&mut self, name: Name) -> Checked<ExprId> {
        let (text, span, stage) = (self.text(name.symbol), name.span, self.dialect.stage);
        let holds = |block: &&BuiltInBlock| match block.instance {
            Some(instance) => instance == text,
            None => block.members.iter().any(|member| member.name == text),
        };
        if let Some(block) = BLOCKS.iter().filter(|block| block.stages.has(stage)).find(holds) {
            let variable = self.built_in_block(block, span)?;
            let whole = self.variable_expr(variable, span);
            return if block.instance.is_some() {
                Ok(whole)
            } else {
                self.field(whole, name, span)
            };
        }
        if let Some(row) =
            VARIABLES.iter().find(|row| row.gate.stages.has(stage) && row.name == text)
        {
            let variable = self.built_in_variable(row, span)?;
            return self.view(row, variable, span);
        }
        if text == "gl_WorkGroupSize" {
            return self.workgroup_size(span);
        }
        if let Some(constant) = builtins::constant(text) {
            return self.built_in_constant(&constant, name);
        }
        let elsewhere = VARIABLES
            .iter()
            .chain(BLOCKS.iter().flat_map(|block| block.members))
            .any(|row| row.name == text);
        if elsewhere && (text != "gl_InstanceID" || stage != Stage::Vertex) {
            return self.fail(span, format!("`{text}` is not available in {stage} shaders"));
        }
        let names = VARIABLES.iter().chain(BLOCKS[0].members).map(|row| row.name);
        Err(self.undeclared(name, "the built-in", &names.collect::<Vec<_>>()))
    }

    fn built_in_constant(&mut self, constant: &BuiltInConstant, name: Name) -> Checked<ExprId> {
        self.require(&constant.gate, name.span, |checker| checker.quoted(name.symbol))?;
        let bits: Vec<Bits> = constant.values.iter().map(|&value| value as Bits).collect();
        Ok(self.constant(constant.ty, &bits, name.span))
    }

    /// `layout(constant_id = 7) gl_MaxDrawBuffers;`
    pub(super) fn specialize_built_in(&mut self, name: Name, id: u32) -> Checked {
        let text = self.text(name.symbol);
        let Some(constant) = text.starts_with("gl_").then(|| builtins::constant(text)).flatten()
        else {
            return self.fail(
                name.span,
                "only a built-in constant can be given a `constant_id` afterwards",
            );
        };
        let qualifiers = Qualifiers { constant_id: Some(id), ..Qualifiers::default() };
        let mut variable =
            Variable::new(Some(name.symbol), name.span, constant.ty, Storage::Constant, qualifiers);
        variable.initializer = Some(self.built_in_constant(&constant, name)?);
        self.check_variable(&mut variable, None)?;
        let variable = self.add_global(variable);
        self.scopes.insert(name, super::scope::Meaning::Variable(variable));
        Ok(())
    }

    fn workgroup_size(&mut self, span: Span) -> Checked<ExprId> {
        self.require(&Gate::ALWAYS.only(WORKGROUP), span, |_| "`gl_WorkGroupSize`".into())?;
        let Modes { local_size, local_size_constants, .. } = self.module.modes;
        let is_declared = local_size.iter().any(Option::is_some)
            || local_size_constants.iter().any(Option::is_some);
        self.refuse(
            !is_declared,
            span,
            "`gl_WorkGroupSize` is used before `layout(local_size_x = N) in;`",
        )?;
        let axes = [0, 1, 2].map(|axis| match local_size_constants[axis] {
            Some(constant) => self.variable_expr(constant, span),
            None => self.scalar_constant(Type::UINT, local_size[axis].unwrap_or(1).into(), span),
        });
        let list = self.module.add_list(&axes);
        Ok(self.node(ExprKind::Construct(list), Type::Vector(Scalar::U32, 3), span))
    }

    fn view(&mut self, row: &BuiltInVariable, variable: VariableId, span: Span) -> Checked<ExprId> {
        match row.built_in {
            Some(BuiltIn::FragDepth) => self.module.modes.add(ExecutionMode::DepthReplacing),
            Some(BuiltIn::FragStencilRefEXT) => {
                self.module.modes.add(ExecutionMode::StencilRefReplacingEXT)
            }
            _ => {}
        }
        let whole = self.variable_expr(variable, span);
        let (function, argument, ty) = match row.view {
            View::Plain => return Ok(whole),
            View::Transposed => ("transpose", whole, Type::Matrix(Scalar::F32, 3, 4)),
            View::Mask64 => ("packUint2x32", self.swizzle(whole, &[0, 1], span), Type::UINT64),
        };
        let list = self.module.add_list(&[argument]);
        Ok(builtins::functions_named(function)
            .next()
            .map_or(whole, |row| self.node(ExprKind::BuiltIn(row, list), ty, span)))
    }

    pub(super) fn built_in_member(&mut self, row: &'static BuiltInVariable, span: Span) -> Member {
        // GLSL ES sizes the masks by `gl_MaxSamples`.
        let is_one_word = self.dialect.version.es && row.built_in == Some(BuiltIn::SampleMask);
        let length = match row.length {
            _ if is_one_word => Some(Length::Fixed(1)),
            Some(Elements::Fixed(length)) => Some(Length::Fixed(length)),
            Some(Elements::Implicit) => Some(Length::Unsized),
            None => None,
        };
        let ty = length.map_or(row.ty, |length| self.module.types.array_of(row.ty, length));
        let mut keywords = row.keywords;
        if self.is_volatile(row) {
            keywords = keywords.with(Keyword::Volatile);
        }
        if self.interface.all_invariant && row.storage == Storage::Output {
            keywords = keywords.with(Keyword::Invariant);
        }
        let qualifiers = Qualifiers {
            keywords,
            built_in: Some(row),
            precision: Precision::High,
            ..Qualifiers::default()
        };
        Member { name: self.module.names.intern(row.name), span, ty, qualifiers }
    }

    /// Whether the value can change while an invocation runs.
    fn is_volatile(&self, row: &BuiltInVariable) -> bool {
        use BuiltIn::*;
        let stage = self.dialect.stage;
        match row.built_in {
            Some(HelperInvocation) => self.module.spirv >= 6,
            Some(RayTmaxKHR) => stage == Stage::Intersection,
            Some(
                SubgroupSize
                | SubgroupLocalInvocationId
                | SubgroupEqMask
                | SubgroupGeMask
                | SubgroupGtMask
                | SubgroupLeMask
                | SubgroupLtMask,
            ) => RAY_TRACING.has(stage) && stage != Stage::AnyHit,
            _ => false,
        }
    }

    pub(super) fn built_in_variable(
        &mut self,
        row: &'static BuiltInVariable,
        span: Span,
    ) -> Checked<VariableId> {
        self.require(&row.gate, span, |_| format!("`{}`", row.name))?;
        let same = |other: &BuiltInVariable| {
            (other.built_in, other.storage) == (row.built_in, row.storage)
        };
        match self.built_ins.variables.iter().find(|entry| same(entry.0)) {
            Some(&(other, _)) if row.built_in.is_none() && other.name != row.name => {
                return self
                    .fail(span, "a shader cannot use both `gl_FragColor` and `gl_FragData`");
            }
            Some(&(_, id)) => return Ok(id),
            None => {}
        }
        let Member { name, ty, mut qualifiers, .. } = self.built_in_member(row, span);
        if row.built_in.is_none() {
            if self.dialect.since(420, 300) {
                let report = Report::error(
                    span,
                    format!("`{}` was removed from this version of GLSL", row.name),
                );
                return Err(
                    self.report(report.help("declare `layout(location = 0) out vec4 color;`"))
                );
            }
            (qualifiers.built_in, qualifiers.location) = (None, Some(0));
        }
        let per_vertex = self.dialect.stage == Stage::Mesh && row.storage == Storage::Output;
        if per_vertex {
            self.check_index_array(row, span)?;
        }
        let id = self.add_global(Variable {
            per_vertex,
            ..Variable::new(Some(name), span, ty, row.storage, qualifiers)
        });
        self.built_ins.variables.push((row, id));
        self.size_per_vertex_arrays_after_declaration().map(|()| id)
    }

    /// A mesh shader has the one array of indices that suits its primitives.
    fn check_index_array(&mut self, row: &BuiltInVariable, span: Span) -> Checked {
        let suits = matches!(
            (row.built_in, self.mode_in(super::modes::Group::Output)),
            (Some(BuiltIn::PrimitivePointIndicesEXT), Some(ExecutionMode::OutputPoints))
                | (Some(BuiltIn::PrimitiveLineIndicesEXT), Some(ExecutionMode::OutputLinesEXT))
                | (
                    Some(BuiltIn::PrimitiveTriangleIndicesEXT),
                    Some(ExecutionMode::OutputTrianglesEXT)
                )
        );
        if suits {
            Ok(())
        } else {
            self.fail(span, format!("`{}` does not suit the declared output primitive", row.name))
        }
    }

    pub(super) fn declared_block(&self, block: &BuiltInBlock) -> Option<VariableId> {
        self.built_ins.blocks.iter().find(|entry| std::ptr::eq(entry.0, block)).map(|entry| entry.1)
    }

    fn built_in_block(&mut self, block: &'static BuiltInBlock, span: Span) -> Checked<VariableId> {
        if let Some(id) = self.declared_block(block) {
            return Ok(id);
        }
        let mut members = Vec::with_capacity(4);
        for row in block.members {
            if row.gate.is_open(&self.dialect) {
                members.push(self.built_in_member(row, span));
            }
        }
        self.add_built_in_block(block, members, Length::Unsized, Qualifiers::default(), None, span)
    }

    pub(super) fn add_built_in_block(
        &mut self,
        block: &'static BuiltInBlock,
        mut members: Vec<Member>,
        length: Length,
        qualifiers: Qualifiers,
        xfb_stride: Option<u32>,
        span: Span,
    ) -> Checked<VariableId> {
        for member in members.iter_mut().filter(|_| block.storage == Storage::Input) {
            member.qualifiers.keywords =
                member.qualifiers.keywords.without(Keywords::NONE.with(Keyword::Invariant));
        }
        let name = self.module.names.intern(block.name);
        let kind = Block { packing: None, is_storage: false, reference_align: None };
        let id = self.module.types.add_struct(Some(name), span, Some(kind));
        self.set_members(id, members)?;
        let mut variable = Variable::new(None, span, Type::Struct(id), block.storage, qualifiers);
        if let Some(instance) = block.instance {
            variable.name = Some(self.module.names.intern(instance));
            (variable.ty, variable.per_vertex) =
                (self.module.types.array_of(variable.ty, length), true);
        }
        if block.storage == Storage::Output {
            self.inherit_output_defaults(&mut variable, xfb_stride)?;
        }
        let variable = self.add_global(variable);
        self.built_ins.blocks.push((block, variable));
        self.size_per_vertex_arrays_after_declaration().map(|()| variable)
    }
}
