//! Names that start with `gl_`. A built-in variable or block enters the module when it is first
//! mentioned.

use super::outputs::OutputDefaults;
use super::varyings::VIEWS;
use crate::check::Checker;
use crate::check::context::Context;
use crate::check::expr::access::field;
use crate::check::expr::swizzles::add_swizzle;
use crate::check::interface::per_vertex::size_newest_variable;
use crate::check::log::Checked;
use crate::check::scope::Meaning;
use crate::check::types::set_members;
use crate::ir::{
    Block, ExprId, ExprKind, Length, Member, Modes, Module, Qualifiers, Variable, VariableId,
};
use crate::language::builtins::{
    self, BLOCKS, BuiltInBlock, BuiltInConstant, BuiltInVariable, Elements, VARIABLES,
};
use crate::language::{
    Bits, Keyword, Keywords, ModeGroup, Precision, Scalar, Stage, Storage, Type,
};
use crate::source::diagnostic::{Report, Span};
use crate::syntax::ast::Name;

/// The built-in variables and blocks that are in the module.
#[derive(Default)]
pub(crate) struct Mentioned {
    variables: Vec<(&'static BuiltInVariable, VariableId)>,
    blocks: Vec<(&'static BuiltInBlock, VariableId)>,
}

impl Mentioned {
    pub fn block(&self, block: &BuiltInBlock) -> Option<VariableId> {
        self.blocks.iter().find(|entry| std::ptr::eq(entry.0, block)).map(|entry| entry.1)
    }
}

impl Checker<'_> {
    pub fn built_in_name(&mut self, name: Name) -> Checked<ExprId> {
        let text = self.cx.text(name.symbol);
        let span = name.span;
        let stage = self.cx.dialect.stage;
        let holds = |block: &&BuiltInBlock| match block.instance {
            Some(instance) => instance == text,
            None => block.members.iter().any(|member| member.name == text),
        };
        if let Some(block) = BLOCKS.iter().filter(|block| block.stages.has(stage)).find(holds) {
            let variable = self.built_in_block(block, span)?;
            let whole = self.cx.module.add_use(variable, span);
            return if block.instance.is_some() {
                Ok(whole)
            } else {
                field(self.cx, whole, name, span)
            };
        }
        if let Some(row) =
            VARIABLES.iter().find(|row| row.gate.stages.has(stage) && row.name == text)
        {
            let variable = self.built_in_variable(row, span)?;
            return Ok(view(self.cx, row, variable, span));
        }
        if let Some(constant) = builtins::constant(text) {
            return built_in_constant(self.cx, &constant, name);
        }
        let elsewhere = VARIABLES
            .iter()
            .chain(BLOCKS.iter().flat_map(|block| block.members))
            .any(|row| row.name == text);
        let is_from_opengl = stage == Stage::Vertex && builtins::replacement_for(text).is_some();
        if elsewhere && !is_from_opengl {
            return self.cx.fail(span, format!("`{text}` is not available in {stage} shaders"));
        }
        let names = VARIABLES.iter().chain(BLOCKS[0].members).map(|row| row.name);
        Err(self.scopes.undeclared(self.cx, name, "the built-in", &names.collect::<Vec<_>>()))
    }

    /// `layout(constant_id = 7) gl_MaxDrawBuffers;`
    pub fn specialize_built_in(&mut self, name: Name, id: u32) -> Checked {
        let text = self.cx.text(name.symbol);
        let Some(constant) = builtins::constant(text).filter(|it| it.values.is_some()) else {
            let message = "only a built-in constant can be given a `constant_id` afterwards";
            return self.cx.fail(name.span, message);
        };
        let qualifiers = Qualifiers { constant_id: Some(id), ..Qualifiers::default() };
        let mut variable =
            Variable::new(Some(name.symbol), name.span, constant.ty, Storage::Constant, qualifiers);
        variable.initializer = Some(built_in_constant(self.cx, &constant, name)?);
        self.check_variable(&mut variable, None)?;
        let variable = self.cx.module.add_global(variable);
        self.scopes.insert(name, Meaning::Variable(variable));
        Ok(())
    }

    pub fn built_in_variable(
        &mut self,
        row: &'static BuiltInVariable,
        span: Span,
    ) -> Checked<VariableId> {
        self.cx.require(&row.gate, span, |_| format!("`{}`", row.name))?;
        let same = |other: &BuiltInVariable| {
            (other.built_in, other.storage) == (row.built_in, row.storage)
        };
        match self.built_ins.variables.iter().find(|entry| same(entry.0)) {
            Some(&(other, _)) if row.built_in.is_none() && other.name != row.name => {
                return self
                    .cx
                    .fail(span, "a shader cannot use both `gl_FragColor` and `gl_FragData`");
            }
            Some(&(other, _))
                if other.ty != row.ty && row.view.is_none() && other.view.is_none() =>
            {
                return self.cx.fail(
                    span,
                    format!("a shader cannot use both `{}` and `{}`", other.name, row.name),
                );
            }
            Some(&(_, id)) => return Ok(id),
            None => {}
        }
        let Member { name, ty, mut qualifiers, .. } =
            built_in_member(&mut self.cx.module, &self.outputs, row, span);
        if row.built_in.is_none() {
            if self.cx.dialect.since(420, 300) {
                let report = Report::error(
                    span,
                    format!("`{}` was removed from this version of GLSL", row.name),
                );
                return Err(self
                    .cx
                    .report(report.help("declare `layout(location = 0) out vec4 color;`")));
            }
            qualifiers.built_in = None;
            qualifiers.location = Some(0);
        }
        let mut per_vertex = row.length == Some(Elements::Indices);
        if let Some(Elements::Primitives(primitive)) = row.length {
            if self.cx.module.modes.in_group(ModeGroup::Output) != Some(primitive) {
                let message = format!("`{}` does not suit the declared output primitive", row.name);
                return self.cx.log.miss(span, message);
            }
            per_vertex = true;
        }
        let id = self.cx.module.add_global(Variable {
            per_vertex,
            ..Variable::new(Some(name), span, ty, row.storage, qualifiers)
        });
        self.built_ins.variables.push((row, id));
        size_newest_variable(&mut self.cx.module, &mut self.cx.log, &self.sizes).map(|()| id)
    }

    fn built_in_block(&mut self, block: &'static BuiltInBlock, span: Span) -> Checked<VariableId> {
        if let Some(id) = self.built_ins.block(block) {
            return Ok(id);
        }
        let mut members = Vec::with_capacity(4);
        for row in block.members {
            let is_idle = row.is_optional && !self.cx.module.names.contains(row.name);
            if row.gate.is_open(&self.cx.dialect) && !is_idle {
                members.push(built_in_member(&mut self.cx.module, &self.outputs, row, span));
            }
        }
        self.add_built_in_block(
            block,
            members,
            Some(Length::Unsized),
            Qualifiers::default(),
            None,
            span,
        )
    }

    pub fn add_built_in_block(
        &mut self,
        block: &'static BuiltInBlock,
        mut members: Vec<Member>,
        length: Option<Length>,
        qualifiers: Qualifiers,
        xfb_stride: Option<u32>,
        span: Span,
    ) -> Checked<VariableId> {
        self.cx.require(&block.gate, span, |_| format!("`{}`", block.name))?;
        for member in members.iter_mut().filter(|_| block.storage == Storage::Input) {
            member.qualifiers.keywords =
                member.qualifiers.keywords.without(Keywords::NONE.with(Keyword::Invariant));
        }
        let name = self.cx.module.names.intern(block.name);
        let kind = Block::default();
        let id = self.cx.module.types.add_struct(Some(name), span, Some(kind));
        set_members(self.cx, id, members)?;
        let mut variable = Variable::new(None, span, Type::Struct(id), block.storage, qualifiers);
        if let (Some(instance), Some(length)) = (block.instance, length) {
            variable.name = Some(self.cx.module.names.intern(instance));
            variable.ty = self.cx.module.types.array_of(variable.ty, length);
            variable.per_vertex = true;
        }
        if block.storage == Storage::Output {
            self.outputs.pass_on(self.cx, &mut variable, xfb_stride)?;
        }
        let variable = self.cx.module.add_global(variable);
        self.built_ins.blocks.push((block, variable));
        size_newest_variable(&mut self.cx.module, &mut self.cx.log, &self.sizes).map(|()| variable)
    }
}

fn built_in_constant(cx: &mut Context, constant: &BuiltInConstant, name: Name) -> Checked<ExprId> {
    cx.require(&constant.gate, name.span, |module| module.quoted(name.symbol))?;
    let Some(values) = constant.values else { return workgroup_size(cx, name.span) };
    cx.module.modes.needs.extend(constant.needs);
    let bits: Vec<Bits> = values.iter().map(|&value| value as Bits).collect();
    Ok(cx.module.add_constant(constant.ty, &bits, name.span))
}

fn workgroup_size(cx: &mut Context, span: Span) -> Checked<ExprId> {
    let Modes { local_size, local_size_constants, .. } = cx.module.modes;
    let is_declared =
        local_size.iter().any(Option::is_some) || local_size_constants.iter().any(Option::is_some);
    if !is_declared {
        let message = "`gl_WorkGroupSize` is used before `layout(local_size_x = N) in;`";
        return cx.log.miss(span, message);
    }
    let axes = [0, 1, 2].map(|axis| match local_size_constants[axis] {
        Some(constant) => cx.module.add_use(constant, span),
        None => cx.module.add_scalar(Type::UINT, local_size[axis].unwrap_or(1).into(), span),
    });
    Ok(cx.construct(Type::Vector(Scalar::U32, 3), &axes, span))
}

/// The expression that a row's name stands for.
fn view(cx: &mut Context, row: &BuiltInVariable, variable: VariableId, span: Span) -> ExprId {
    if let Some(mode) = row.mode {
        cx.module.modes.declare(mode, span);
    }
    let mut value = cx.module.add_use(variable, span);
    let Some(view) = row.view else { return value };
    if !view.swizzle.is_empty() {
        value = add_swizzle(cx, value, view.swizzle, span);
    }
    let list = cx.module.add_list(&[value]);
    cx.node(ExprKind::BuiltIn(view.function, list), view.result, span)
}

/// The type and qualifiers that a row has in this shader.
pub(super) fn built_in_member(
    module: &mut Module,
    outputs: &OutputDefaults,
    row: &'static BuiltInVariable,
    span: Span,
) -> Member {
    let length = row.length.map(|length| match length {
        Elements::Fixed(length) => Length::Fixed(length),
        Elements::SampleMask if module.version.es => Length::Fixed(1),
        Elements::SampleMask
        | Elements::Distances
        | Elements::Primitives(_)
        | Elements::Indices
        | Elements::Viewports => Length::Unsized,
    });
    let mut ty = length.map_or(row.ty, |length| module.types.array_of(row.ty, length));
    if row.keywords.has(Keyword::PerView) {
        ty = module.types.array_of(ty, VIEWS);
    }
    let mut keywords = row.keywords;
    let (volatile_stages, volatile_since) = row.volatile;
    if volatile_stages.has(module.stage) && module.spirv >= volatile_since {
        keywords = keywords.with(Keyword::Volatile);
    }
    if outputs.all_invariant && row.storage == Storage::Output {
        keywords = keywords.with(Keyword::Invariant);
    }
    let qualifiers = Qualifiers {
        keywords,
        built_in: Some(row),
        precision: Precision::High,
        ..Qualifiers::default()
    };
    Member { name: module.names.intern(row.name), span, ty, qualifiers }
}
