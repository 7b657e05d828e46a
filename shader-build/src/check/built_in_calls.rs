//! The rules on a built-in function's arguments that go beyond their types.

use spirv::{MemorySemantics as Semantics, Op};

use super::{Checked, Checker};
use crate::builtins::texture::{self, DYNAMIC_GATHER, Form, Role};
use crate::builtins::{self, BuiltInFunction, Instruction, Lowering, Mode, Pattern, Signature, WORKGROUP};
use crate::diagnostic::Span;
use crate::ir::*;
use crate::language::Extension::*;
use crate::language::{Gate, Stage};

impl Checker<'_> {
    /// The arguments have been converted to the signature's types.
    pub(super) fn built_in_call(
        &mut self,
        row: &'static BuiltInFunction,
        signature: &Signature,
        mut arguments: Vec<ExprId>,
        span: Span,
    ) -> Checked<ExprId> {
        for index in 0..arguments.len() {
            let argument = arguments[index];
            if index < row.parameters.len()
                && matches!(row.parameters[index].pattern, Pattern::Spread)
                && self.module[argument].ty != signature.generic
            {
                arguments[index] = self.construct(signature.generic, &[argument], span);
            } else if !matches!(signature.parameters[index].1, Mode::In) {
                arguments[index] = self.special_argument(row, argument, signature.parameters[index].1)?;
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
                let gate = builtins::subgroup_type_gate(signature.generic.scalar().unwrap_or(Scalar::Bool));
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
        let list = self.list(&arguments);
        let call = self.node(ExprKind::BuiltIn(row, list), signature.result, span);
        self.module[call].keywords = Keywords::NONE;
        self.module[call].precision = match row.result {
            _ if row.is_highp || matches!(row.lowering, Lowering::Texture(form) if form.has(texture::SPARSE)) => {
                Precision::High
            }
            _ if matches!(signature.parameters.first(), Some((Type::Image(_), _))) => {
                self.module[arguments[0]].precision
            }
            Pattern::Generic | Pattern::Component | Pattern::Transposed => self.module[call].precision,
            _ => Precision::High,
        };
        Ok(call)
    }

    fn special_argument(&mut self, row: &BuiltInFunction, argument: ExprId, mode: Mode) -> Checked<ExprId> {
        let Expr { span, value, .. } = self.module[argument];
        let literal = self.module.literal(argument);
        match (mode, literal) {
            (Mode::In | Mode::Out | Mode::InOut, _) | (Mode::Literal, Some(_)) => {}
            (Mode::Memory, _) => {
                let is_memory =
                    matches!(self.storage_of(argument), Some(Storage::Buffer | Storage::Shared | Storage::TaskPayload));
                self.refuse(!is_memory, span, "this argument must be in a buffer or in shared memory")?;
            }
            (Mode::Interpolant, _) => self.check_interpolant(argument, span)?,
            (Mode::Constant | Mode::Lane, _) if value.is_some() => {}
            (Mode::Lane, _) => {
                self.require(&Gate::ALWAYS.spirv(5), span, |_| "an invocation id that is no constant".into())?
            }
            (Mode::ClusterSize, None) if value.is_some() => {}
            (Mode::ClusterSize, Some(size)) => {
                self.refuse(!size.is_power_of_two(), span, "the cluster size must be a power of two")?
            }
            (Mode::Committed, Some(_)) => return Ok(self.converted(argument, Type::UINT)),
            (Mode::Payload, Some(location)) => return self.payload(row.name == "traceRayEXT", location, span),
            _ => return self.fail(span, "this argument must be a constant expression"),
        }
        Ok(argument)
    }

    fn check_interpolant(&mut self, mut part: ExprId, span: Span) -> Checked {
        self.refuse(self.storage_of(part) != Some(Storage::Input), span, "only an input can be interpolated")?;
        while let ExprKind::Index(base, _) = self.module[part].kind {
            part = base;
        }
        let is_whole = match self.module[part].kind {
            ExprKind::Member(base, _) => self.module.types.block(self.module[base].ty).is_some(),
            kind => matches!(kind, ExprKind::Variable(_)),
        };
        self.refuse(
            self.dialect.version.es && !is_whole,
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
            storages.contains(&variable.storage) && variable.qualifiers.location.map(Bits::from) == Some(location)
        };
        match self.module.globals.iter().find(|&&id| is_it(&self.module[id])) {
            Some(&id) => Ok(self.variable_expr(id, span)),
            None => self.fail(span, format!("no `{keyword}` variable has location {}", location as i64)),
        }
    }

    fn note_derivative(&mut self, span: Span) {
        if WORKGROUP.has(self.dialect.stage) {
            self.interface.first_derivative.get_or_insert(span);
        }
    }

    fn check_instruction(&mut self, op: Op, span: Span) -> Checked {
        use Op::*;
        match op {
            DPdx | DPdy | Fwidth | DPdxFine | DPdyFine | FwidthFine | DPdxCoarse | DPdyCoarse | FwidthCoarse => {
                self.note_derivative(span)
            }
            BeginInvocationInterlockEXT | EndInvocationInterlockEXT => {
                let is_in_turn = self.interface.interlock_calls == u8::from(op == EndInvocationInterlockEXT);
                self.refuse(!is_in_turn, span, "the interlock must be begun once and then ended once")?;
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
                if self.text(self.module[body.function].name) == "main" && body.nesting == 0 && !body.has_returned =>
            {
                Ok(())
            }
            _ => self.fail(span, format!("{what} must be in `main`, outside control flow and before any `return`")),
        }
    }

    fn check_texture(&mut self, form: Form, arguments: &[ExprId], span: Span) -> Checked {
        let (Type::Image(image), 3..) = (self.module[arguments[0]].ty, arguments.len()) else { return Ok(()) };
        for (role, &argument) in form.roles(image).into_iter().zip(&arguments[1..]) {
            let (at, is_gather) = (self.module[argument].span, form.has(texture::GATHER));
            match (role, self.module.value(argument)) {
                (Role::Bias, _) => self.note_derivative(span),
                (Role::Offset, None) => {
                    let gate =
                        if is_gather { DYNAMIC_GATHER } else { Gate::extension(&[EXT_texture_offset_non_const]) };
                    self.require(&gate, at, |_| "a texel offset that is no constant".into())?;
                }
                (Role::Offset, Some(offsets)) if !is_gather => {
                    let is_in_range = offsets.iter().all(|&offset| (-8..=7).contains(&(offset as i64)));
                    self.refuse(!is_in_range, at, "a texel offset must be from -8 to 7")?;
                }
                (Role::Component, Some(&[component])) => {
                    self.refuse(component > 3, at, "the component must be from 0 to 3")?
                }
                _ => {}
            }
        }
        let lacks_derivatives =
            self.dialect.stage != Stage::Fragment && form.has(texture::CLAMP) && !form.has(texture::GRAD);
        self.refuse(
            lacks_derivatives,
            span,
            "outside fragment shaders the level of detail can be clamped only with gradients",
        )
    }

    fn check_image_access(&mut self, image: ExprId, reads: bool, writes: bool) -> Checked {
        let Expr { keywords, span, .. } = self.module[image];
        self.refuse(reads && keywords.has(Keyword::WriteOnly), span, "the image is `writeonly` and cannot be read")?;
        self.refuse(writes && keywords.has(Keyword::ReadOnly), span, "the image is `readonly` and cannot be written")
    }

    fn check_atomic(&mut self, op: Op, signature: &Signature, arguments: &[ExprId], span: Span) -> Checked {
        let (target, reads, writes) = (arguments[0], op != Op::AtomicStore, op != Op::AtomicLoad);
        let on_image = matches!(self.module[target].ty, Type::Image(_));
        if on_image {
            self.check_image_access(target, reads, writes)?;
            let format = self.module.root(target).and_then(|root| self.module[root].qualifiers.format);
            self.refuse(
                !format.is_some_and(Format::is_atomic),
                span,
                "an image needs a format such as `r32ui` for atomic operations",
            )?;
        } else if writes {
            self.check_writable(target)?;
        }
        let (gate, _) = builtins::atomic_needs(op, signature.generic.scalar().unwrap_or(Scalar::I32), on_image);
        self.require(&gate, span, |checker| format!("this atomic operation on {}", checker.shown(signature.generic)))?;
        match signature.parameters.iter().position(|parameter| parameter.1 == Mode::Literal) {
            Some(first) => self.check_ordering(op, &arguments[first..], span),
            None => Ok(()),
        }
    }

    /// `arguments` are the scopes, and then pairs of storage classes and semantics.
    fn check_ordering(&mut self, op: Op, arguments: &[ExprId], span: Span) -> Checked {
        const ORDERS: Semantics = Semantics::ACQUIRE.union(Semantics::RELEASE).union(Semantics::ACQUIRE_RELEASE);
        const MODEL_ONLY: Semantics =
            Semantics::MAKE_AVAILABLE.union(Semantics::MAKE_VISIBLE).union(Semantics::VOLATILE);
        const CLASSES: Semantics = Semantics::UNIFORM_MEMORY
            .union(Semantics::WORKGROUP_MEMORY)
            .union(Semantics::IMAGE_MEMORY)
            .union(Semantics::OUTPUT_MEMORY);
        self.require(&Gate::extension(&[KHR_memory_scope_semantics]), span, |_| "giving a scope and semantics".into())?;
        let numbers: Vec<u32> =
            arguments.iter().map(|&argument| self.module.literal(argument).unwrap_or(0) as u32).collect();
        let (scopes, pairs) = numbers.split_at(1 + usize::from(op == Op::ControlBarrier));
        self.refuse(
            scopes.iter().any(|scope| !(1..=6).contains(scope)),
            span,
            "a scope must be one of the `gl_Scope` constants",
        )?;
        self.refuse(
            scopes.len() == 2 && !matches!(scopes[0], 2 | 3),
            span,
            "the execution scope must be the workgroup or the subgroup",
        )?;
        let has_workgroups = WORKGROUP.has(self.dialect.stage) || self.dialect.stage == Stage::TessellationControl;
        self.refuse(scopes.contains(&2) && !has_workgroups, span, "this stage has no workgroups")?;
        let mut needs_model = scopes.contains(&5);
        for (index, pair) in pairs.chunks(2).enumerate() {
            let (classes, semantics) = (Semantics::from_bits_retain(pair[0]), Semantics::from_bits_retain(pair[1]));
            let order = semantics & ORDERS;
            let (acquires, releases) =
                (!(order - Semantics::RELEASE).is_empty(), !(order - Semantics::ACQUIRE).is_empty());
            let is_barrier = matches!(op, Op::ControlBarrier | Op::MemoryBarrier);
            let faults = [
                (!CLASSES.contains(classes), "the storage classes must be `gl_StorageSemantics` constants"),
                (!(ORDERS | MODEL_ONLY).contains(semantics), "the semantics must be `gl_Semantics` constants"),
                (
                    order.bits().count_ones() > 1,
                    "the semantics can have only one of acquire, release and acquire-release",
                ),
                (acquires && op == Op::AtomicStore, "a store cannot acquire"),
                (releases && (op == Op::AtomicLoad || index == 1), "a load or a failed comparison cannot release"),
                (order.is_empty() && op == Op::MemoryBarrier, "a memory barrier must acquire or release"),
                (!order.is_empty() && classes.is_empty(), "semantics that acquire or release need a storage class"),
                (order.is_empty() && !classes.is_empty(), "a storage class needs semantics that acquire or release"),
                (
                    !order.is_empty() && scopes.last() == Some(&4),
                    "the scope of one invocation takes only relaxed semantics",
                ),
                (semantics.contains(Semantics::MAKE_AVAILABLE) && !releases, "making writes available needs a release"),
                (semantics.contains(Semantics::MAKE_VISIBLE) && !acquires, "making writes visible needs an acquire"),
                (semantics.contains(Semantics::VOLATILE) && is_barrier, "a barrier cannot be volatile"),
                ((pair[1] ^ pairs[1]) & Semantics::VOLATILE.bits() != 0, "both semantics must be volatile, or neither"),
            ];
            faults.into_iter().try_for_each(|(is_wrong, message)| self.refuse(is_wrong, span, message))?;
            needs_model |= semantics.intersects(MODEL_ONLY) || classes.contains(Semantics::OUTPUT_MEMORY);
        }
        if needs_model { self.use_vulkan_memory_model(span) } else { Ok(()) }
    }

    fn check_printed(&mut self, values: &[ExprId]) -> Checked {
        for &value in values {
            let Expr { ty, span, .. } = self.module[value];
            self.refuse(
                !matches!(ty, Type::Vector(..) | Type::Reference(_)),
                span,
                "only scalars and vectors can be printed",
            )?;
        }
        Ok(())
    }

    fn check_cooperative_transfer(&mut self, row: &BuiltInFunction, arguments: &[ExprId], span: Span) -> Checked {
        let (matrix, memory) = (self.module[arguments[0]].ty, self.module[arguments[1]]);
        let element = self.module.types.length(memory.ty).map(|_| self.module.types.part(memory.ty, 0));
        let is_right = matches!((matrix, element), (Type::Cooperative(..), Some(Type::Vector(scalar, _))) if scalar != Scalar::Bool);
        self.refuse(!is_right, span, "expected a cooperative matrix and an array of numbers")?;
        match row.lowering {
            Lowering::CooperativeLoad => self.check_readable(arguments[1])?,
            _ => self.refuse(
                memory.keywords.has(Keyword::ReadOnly),
                memory.span,
                "this is `readonly` and cannot be written",
            )?,
        }
        let is_known = self.module.literal(arguments[4]).is_none_or(|layout| layout < 2);
        self.refuse(!is_known, span, "the layout must be one of the `gl_CooperativeMatrixLayout` constants")
    }

    fn check_cooperative_product(&mut self, arguments: &[ExprId], span: Span) -> Checked {
        let shape = |index: usize| match self.module[arguments[index]].ty {
            Type::Cooperative(_, shape) => Some(self.module.types.cooperative(shape)),
            _ => None,
        };
        let (Some(a), Some(b), Some(c)) = (shape(0), shape(1), shape(2)) else {
            return self.fail(span, "expected three cooperative matrices");
        };
        let uses = [(a[3], Length::Fixed(0)), (b[3], Length::Fixed(1)), (c[3], Length::Fixed(2))];
        let differs = |pair: &(Length, Length)| matches!(pair, (Length::Fixed(x), Length::Fixed(y)) if x != y);
        self.refuse(uses.iter().any(differs), span, "the matrices' uses must be A, B and accumulator")?;
        self.refuse(
            [(a[2], b[1]), (a[1], c[1]), (b[2], c[2])].iter().any(differs),
            span,
            "the matrices' sizes do not make a product",
        )?;
        let is_integer = matches!(self.module[arguments[2]].ty.scalar(), Some(scalar) if scalar.is_integer());
        let flags = arguments.get(3).and_then(|&flags| self.module.literal(flags)).unwrap_or(0);
        self.refuse(
            flags != 0 && (flags != 0x10 || !is_integer),
            span,
            "the only flag is saturating accumulation, for integers",
        )
    }
}
