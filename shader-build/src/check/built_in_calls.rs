//! The rules on a built-in function's arguments that go beyond their types.

use spirv::Op;

use super::call::signatures::Signature;
use super::conversions::widened;
use super::{Checked, Checker};
use crate::ir::*;
use crate::language::Extension::*;
use crate::language::builtins::texture::{self, DYNAMIC_GATHER, Form, Role};
use crate::language::builtins::{
    self, BuiltInFunction, Instruction, Lowering, Mode, Pattern, Resizing, WORKGROUP,
};
use crate::language::{Gate, Stage};
use crate::source::diagnostic::Span;

impl Checker<'_> {
    /// The arguments have been converted to the signature's types.
    pub(super) fn built_in_call(
        &mut self,
        row: &'static BuiltInFunction,
        signature: &Signature,
        mut arguments: Vec<ExprId>,
        span: Span,
    ) -> Checked<ExprId> {
        for (index, slot) in arguments.iter_mut().enumerate() {
            let argument = *slot;
            if index < row.parameters.len()
                && matches!(row.parameters[index].pattern, Pattern::Spread)
                && self.module[argument].ty != signature.generic
            {
                *slot = self.construct(signature.generic, &[argument], span);
            } else if !matches!(signature.parameters[index].1, Mode::In) {
                *slot = self.special_argument(row, argument, signature.parameters[index].1)?;
            }
        }
        match row.lowering {
            Lowering::Direct([Instruction::Core(op), ..]) => self.check_instruction(op, span)?,
            Lowering::Texture(form) => self.check_texture(form, &arguments, span)?,
            Lowering::Query(Op::ImageQueryLod) => self.note_derivative(span),
            Lowering::Atomic(ops) => self.check_atomic(ops[0], signature, &arguments, span)?,
            Lowering::ImageRead { .. } => self.check_image_access(arguments[0], true, false)?,
            Lowering::ImageWrite => self.check_image_access(arguments[0], false, true)?,
            Lowering::Scoped(..) | Lowering::QuadSwap(_) => {
                let gate = builtins::subgroup_type_gate(
                    signature.generic.scalar().unwrap_or(Scalar::Bool),
                );
                self.require(&gate, span, |checker| {
                    format!("a subgroup operation on {}", checker.shown(signature.generic))
                })?;
            }
            Lowering::Barrier if self.dialect.stage == Stage::TessellationControl => {
                self.check_straight_line(row.name, span)?
            }
            Lowering::ExplicitBarrier(op) => self.check_ordering(op, &arguments, span)?,
            Lowering::Printf => self.check_printed(&arguments[1..])?,
            Lowering::CooperativeLoad | Lowering::CooperativeStore => {
                self.check_cooperative_transfer(row, &arguments, span)?
            }
            Lowering::CooperativeMulAdd => self.check_cooperative_product(&arguments, span)?,
            _ => {}
        }
        if let Type::Vector(scalar, _) = signature.generic
            && scalar.width() != 32
            && let Some(call) = self.call_of_other_size(row, signature, &mut arguments, span)
        {
            return Ok(call);
        }
        let list = self.module.add_list(&arguments);
        let call = self.node(ExprKind::BuiltIn(row, list), signature.result, span);
        self.module[call].keywords = Keywords::NONE;
        self.module[call].precision = match row.result {
            _ if row.is_highp
                || matches!(row.lowering, Lowering::Texture(form) if form.has(texture::SPARSE)) =>
            {
                Precision::High
            }
            _ if matches!(signature.parameters.first(), Some((Type::Image(_), _))) => {
                self.module[arguments[0]].precision
            }
            Pattern::Generic | Pattern::Component | Pattern::Transposed => {
                self.module[call].precision
            }
            _ => Precision::High,
        };
        Ok(call)
    }

    /// Stands in for an instruction that Vulkan has for 32 bits only, if the row's is one.
    fn call_of_other_size(
        &mut self,
        row: &'static BuiltInFunction,
        signature: &Signature,
        arguments: &mut [ExprId],
        span: Span,
    ) -> Option<ExprId> {
        let (own, result) = (signature.generic.scalar()?, signature.result);
        if row.mode(0) == Mode::Interpolant {
            // An input of doubles is flat: it has one value everywhere.
            arguments.reverse();
            let list = self.module.add_list(arguments);
            return Some(self.node(ExprKind::Sequence(list), result, span));
        }
        let (resizing, wide) = (row.resizing?, signature.generic.with_scalar(widened(own)));
        for (argument, _) in arguments
            .iter_mut()
            .zip(row.parameters)
            .filter(|(_, it)| matches!(it.pattern, Pattern::Generic))
        {
            if resizing == Resizing::LowBits {
                *argument = self
                    .converted(*argument, wide.with_scalar(Scalar::integer(own.width(), false)));
            }
            *argument = self.converted(*argument, wide);
            if resizing == Resizing::HighBits {
                let spare = self.scalar_constant(Type::UINT, (32 - own.width()).into(), span);
                *argument =
                    self.node(ExprKind::Binary(BinaryOp::ShiftLeft, *argument, spare), wide, span);
            }
        }
        let list = self.module.add_list(arguments);
        let call = self.node(
            ExprKind::BuiltIn(row, list),
            result.with_scalar(widened(result.scalar()?)),
            span,
        );
        Some(self.converted(call, result))
    }

    fn special_argument(
        &mut self,
        row: &BuiltInFunction,
        argument: ExprId,
        mode: Mode,
    ) -> Checked<ExprId> {
        let Expr { span, value, .. } = self.module[argument];
        let literal = self.module.literal(argument);
        match (mode, literal) {
            (Mode::In | Mode::Out | Mode::InOut, _) | (Mode::Literal, Some(_)) => {}
            (Mode::Memory, _) => {
                let is_memory = matches!(
                    self.storage_of(argument),
                    Some(Storage::Buffer | Storage::Shared | Storage::TaskPayload)
                );
                self.refuse(
                    !is_memory,
                    span,
                    "this argument must be in a buffer or in shared memory",
                )?;
            }
            (Mode::Interpolant, _) => self.check_interpolant(argument, span)?,
            (Mode::Constant | Mode::Lane, _) if value.is_some() => {}
            (Mode::Lane, _) => self.require(&Gate::ALWAYS.spirv(5), span, |_| {
                "an invocation id that is no constant".into()
            })?,
            (Mode::ClusterSize, None) if value.is_some() => {}
            (Mode::ClusterSize, Some(size)) => self.refuse(
                !size.is_power_of_two(),
                span,
                "the cluster size must be a power of two",
            )?,
            (Mode::Committed, Some(_)) => return Ok(self.converted(argument, Type::UINT)),
            (Mode::Payload, Some(location)) => {
                return self.payload(row.name == "traceRayEXT", location, span);
            }
            _ => return self.fail(span, "this argument must be a constant expression"),
        }
        Ok(argument)
    }

    fn check_interpolant(&mut self, mut part: ExprId, span: Span) -> Checked {
        self.refuse(
            self.storage_of(part) != Some(Storage::Input),
            span,
            "only an input can be interpolated",
        )?;
        while let ExprKind::Index(base, _) = self.module[part].kind {
            part = base;
        }
        let is_whole = match self.module[part].kind {
            ExprKind::Member(base, _) => self.module.types.block(self.module[base].ty).is_some(),
            kind => matches!(kind, ExprKind::Variable(_)),
        };
        let is_forbidden = self.dialect.version.es && !is_whole;
        self.refuse(
            is_forbidden,
            span,
            "GLSL ES cannot interpolate a swizzle or a member of a struct",
        )
    }

    fn payload(&mut self, is_ray: bool, location: Bits, span: Span) -> Checked<ExprId> {
        let (storages, keyword) = match is_ray {
            true => ([Storage::RayPayload, Storage::RayPayloadIn], "rayPayloadEXT"),
            false => ([Storage::CallableData, Storage::CallableDataIn], "callableDataEXT"),
        };
        let is_it = |variable: &Variable| {
            storages.contains(&variable.storage)
                && variable.qualifiers.location.map(Bits::from) == Some(location)
        };
        match self.module.globals.iter().find(|&&id| is_it(&self.module[id])) {
            Some(&id) => Ok(self.variable_expr(id, span)),
            None => {
                self.fail(span, format!("no `{keyword}` variable has location {}", location as i64))
            }
        }
    }

    /// For a texture function that needs derivatives, which matters only if it is called.
    fn note_derivative(&mut self, span: Span) {
        if WORKGROUP.has(self.dialect.stage) {
            let function = self.body.as_ref().map(|body| body.function);
            self.interface.derivatives.push((function, span));
        }
    }

    fn check_instruction(&mut self, op: Op, span: Span) -> Checked {
        use Op::*;
        match op {
            DPdx | DPdy | Fwidth | DPdxFine | DPdyFine | FwidthFine | DPdxCoarse | DPdyCoarse
            | FwidthCoarse => self.interface.derivatives.push((None, span)),
            BeginInvocationInterlockEXT | EndInvocationInterlockEXT => {
                let is_in_turn =
                    self.interface.interlock_calls == u8::from(op == EndInvocationInterlockEXT);
                self.refuse(
                    !is_in_turn,
                    span,
                    "the interlock must be begun once and then ended once",
                )?;
                self.interface.interlock_calls += 1;
                return self.check_straight_line("the interlock", span);
            }
            _ => {}
        }
        Ok(())
    }

    /// For what every invocation must reach.
    fn check_straight_line(&mut self, what: &str, span: Span) -> Checked {
        match &self.body {
            Some(body)
                if self.text(self.module[body.function].name) == "main"
                    && body.nesting == 0
                    && !body.has_returned =>
            {
                Ok(())
            }
            _ => self.fail(
                span,
                format!("{what} must be in `main`, outside control flow and before any `return`"),
            ),
        }
    }

    fn check_texture(&mut self, form: Form, arguments: &[ExprId], span: Span) -> Checked {
        let (Type::Image(image), 3..) = (self.module[arguments[0]].ty, arguments.len()) else {
            return Ok(());
        };
        for (role, &argument) in form.roles(image).into_iter().zip(&arguments[1..]) {
            let (at, is_gather) = (self.module[argument].span, form.has(texture::GATHER));
            match (role, self.module.value(argument)) {
                (Role::Bias, _) => self.note_derivative(span),
                (Role::Offset, None) => {
                    let gate = if is_gather {
                        DYNAMIC_GATHER
                    } else {
                        Gate::extension(&[EXT_texture_offset_non_const])
                    };
                    self.require(&gate, at, |_| "a texel offset that is no constant".into())?;
                }
                (Role::Offset, Some(offsets)) if !is_gather => {
                    let is_in_range =
                        offsets.iter().all(|&offset| (-8..=7).contains(&(offset as i64)));
                    self.refuse(!is_in_range, at, "a texel offset must be from -8 to 7")?;
                }
                (Role::Component, Some(&[component])) => {
                    self.refuse(component > 3, at, "the component must be from 0 to 3")?
                }
                _ => {}
            }
        }
        let lacks_derivatives = self.dialect.stage != Stage::Fragment
            && form.has(texture::CLAMP)
            && !form.has(texture::GRAD);
        let refuse =
            if WORKGROUP.has(self.dialect.stage) { Self::refuse_if_reached } else { Self::refuse };
        let message =
            "outside fragment shaders the level of detail can be clamped only with gradients";
        refuse(self, lacks_derivatives, span, message)
    }

    pub(super) fn check_image_access(
        &mut self,
        image: ExprId,
        reads: bool,
        writes: bool,
    ) -> Checked {
        let Expr { keywords, span, .. } = self.module[image];
        self.refuse(
            reads && keywords.has(Keyword::WriteOnly),
            span,
            "the image is `writeonly` and cannot be read",
        )?;
        self.refuse(
            writes && keywords.has(Keyword::ReadOnly),
            span,
            "the image is `readonly` and cannot be written",
        )
    }

    fn check_printed(&mut self, values: &[ExprId]) -> Checked {
        for &value in values {
            let Expr { ty, span, .. } = self.module[value];
            let is_unprintable = !matches!(ty, Type::Vector(..) | Type::Reference(_));
            self.refuse(is_unprintable, span, "only scalars and vectors can be printed")?;
        }
        Ok(())
    }
}
