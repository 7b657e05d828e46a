//! The qualifiers and types of `GL_EXT_spirv_intrinsics`. Only their form can be checked.

use spirv::{Decoration, StorageClass};

use super::qualifiers::Declared;
use super::templates::part_of_type;
use crate::check::Checker;
use crate::check::context::Context;
use crate::check::log::Checked;
use crate::ir::{Expr, ExprKind, Intrinsic, IntrinsicOperand, Length, Module, Scalar, Variable};
use crate::language::layout_qualifiers::Site;
use crate::language::{
    Gate, IntrinsicId, IntrinsicKind, Keyword, KeywordKind, OpaqueType, Storage, Type,
};
use crate::source::diagnostic::Span;
use crate::syntax::ast::{self, Name};
use spirv::Op;

/// Far more than any instruction takes, and few enough to fit one.
const MAX_ENTRIES: usize = 255;
const MAX_TEXT: usize = 1000;

impl Checker<'_> {
    pub fn intrinsic_qualifier(
        &mut self,
        id: ast::ExprId,
        site: Site,
        declared: &mut Declared,
    ) -> Checked {
        let mut intrinsic = self.intrinsic(id)?;
        let span = intrinsic.span;
        let is_member =
            matches!(site, Site::BlockMember | Site::BuiltInMember | Site::StructMember);
        let is_admitted = match intrinsic.kind {
            IntrinsicKind::Instruction => site == Site::Result,
            IntrinsicKind::StorageClass => matches!(site, Site::Global | Site::Block),
            IntrinsicKind::Mode | IntrinsicKind::ModeOfIds => site == Site::Defaults,
            IntrinsicKind::DecorationOfIds if is_member => false,
            _ => site != Site::Defaults,
        };
        if !is_admitted {
            return self
                .cx
                .fail(span, format!("this qualifier cannot be used on {}", site.describe()));
        }
        match intrinsic.kind {
            IntrinsicKind::StorageClass => {
                self.cx.refuse(
                    declared.storage != Storage::Private,
                    span,
                    "only one storage qualifier can be used",
                )?;
                declared.storage = storage_of_class(self.cx, intrinsic.number, span)?;
            }
            IntrinsicKind::ModeOfIds | IntrinsicKind::DecorationOfIds
                if intrinsic.extensions.is_empty() =>
            {
                self.cx.require(&Gate::ALWAYS.spirv(2), span, |_| "this qualifier".into())?;
            }
            IntrinsicKind::Decoration if intrinsic.number == Decoration::BuiltIn as u32 => {
                declared.qualifiers.is_spelled_built_in = true;
            }
            _ => {}
        }
        intrinsic.previous = declared.qualifiers.intrinsic;
        declared.qualifiers.intrinsic = Some(self.cx.module.intrinsics.add(intrinsic));
        Ok(())
    }

    /// Every spelling of one type is that type. One that GLSL has itself is reflected as such.
    pub fn intrinsic_type(&mut self, id: ast::ExprId) -> Checked<Type> {
        let new = self.intrinsic(id)?;
        let is_it = |it: &&OpaqueType| {
            it.row().op as u32 == new.number && new.set.is_empty() && new.operands.is_empty()
        };
        if let Some(&opaque) = OpaqueType::ALL.iter().find(is_it) {
            return Ok(Type::Opaque(opaque));
        }
        let module = &mut self.cx.module;
        let known = module.intrinsics.all.iter().position(|it| is_same_type(module, it, &new));
        Ok(Type::Intrinsic(
            known.map_or_else(|| module.intrinsics.add(new), |at| IntrinsicId(at as u32)),
        ))
    }

    fn intrinsic(&mut self, id: ast::ExprId) -> Checked<Intrinsic> {
        let ast::Expr { kind: ast::ExprKind::Intrinsic(kind, ref entries), span } =
            self.ast.exprs[id.0 as usize]
        else {
            unreachable!("the parser makes one")
        };
        self.cx.refuse(
            entries.len() > MAX_ENTRIES,
            span,
            "this has more than the limit of 255 entries",
        )?;
        let has_opcode = matches!(kind, IntrinsicKind::Instruction | IntrinsicKind::Type);
        let mut intrinsic = Intrinsic::new(kind, span);
        let mut number = None;
        for &entry in entries {
            let ast::Expr { ref kind, span } = self.ast.exprs[entry.0 as usize];
            let &ast::ExprKind::Assign(None, name, value) = kind else {
                match (number, intrinsic.kind) {
                    (None, _) if !has_opcode => number = Some(self.word(entry, i32::MAX as u32)?),
                    (_, IntrinsicKind::Instruction | IntrinsicKind::StorageClass) => {
                        return self.cx.fail(span, "this qualifier takes no operands");
                    }
                    _ => self.intrinsic_operand(entry, &mut intrinsic)?,
                }
                continue;
            };
            let ast::ExprKind::Name(symbol) = self.ast.exprs[name.0 as usize].kind else {
                return self.cx.fail(span, "expected a name before `=`");
            };
            match (self.cx.text(symbol), &self.ast.exprs[value.0 as usize].kind) {
                ("capabilities", ast::ExprKind::List(items)) => {
                    for &item in items {
                        intrinsic.capabilities.push(self.word(item, i32::MAX as u32)?);
                    }
                }
                ("extensions", ast::ExprKind::List(items)) => {
                    for &item in items {
                        intrinsic.extensions.push(self.intrinsic_text(item)?);
                    }
                }
                ("set", _) if has_opcode => intrinsic.set = self.intrinsic_text(value)?,
                ("id", _) if has_opcode && number.is_none() => {
                    number = Some(self.word(value, u16::MAX.into())?)
                }
                _ => {
                    return self.cx.fail(
                        span,
                        format!("{} cannot be set like this here", self.cx.quoted(symbol)),
                    );
                }
            }
        }
        let missing = if has_opcode { "this needs `id = N`" } else { "this needs a number" };
        intrinsic.number = number.map_or_else(|| self.cx.fail(span, missing), Ok)?;
        Ok(intrinsic)
    }

    fn word(&mut self, id: ast::ExprId, highest: u32) -> Checked<u32> {
        let span = self.ast.exprs[id.0 as usize].span;
        let word =
            u32::try_from(self.integer_constant(id, "this")?).ok().filter(|&it| it <= highest);
        word.map_or_else(|| self.cx.fail(span, format!("this must be from 0 to {highest}")), Ok)
    }

    fn intrinsic_text(&mut self, id: ast::ExprId) -> Checked<String> {
        match self.ast.exprs[id.0 as usize] {
            ast::Expr { kind: ast::ExprKind::String(ref text), .. } if text.len() <= MAX_TEXT => {
                Ok(text.to_string())
            }
            ast::Expr { span, .. } => {
                self.cx.fail(span, format!("expected a string of at most {MAX_TEXT} bytes"))
            }
        }
    }

    fn intrinsic_operand(&mut self, mut id: ast::ExprId, intrinsic: &mut Intrinsic) -> Checked {
        let ast::Expr { ref kind, span } = self.ast.exprs[id.0 as usize];
        let is_type = intrinsic.kind == IntrinsicKind::Type;
        let mut is_id =
            matches!(intrinsic.kind, IntrinsicKind::ModeOfIds | IntrinsicKind::DecorationOfIds);
        let named_type = match *kind {
            ast::ExprKind::Intrinsic(..) if is_type => Some(self.intrinsic_type(id)?),
            ast::ExprKind::Name(symbol) if is_type => {
                self.scopes.type_named(self.cx, Name { symbol, span })?
            }
            ast::ExprKind::IntrinsicId(value) if is_type => {
                id = value;
                is_id = true;
                None
            }
            _ => None,
        };
        if let Some(ty) = named_type {
            intrinsic.operands.push(IntrinsicOperand::Type(ty));
            return Ok(());
        }
        if matches!(kind, ast::ExprKind::String(_)) && !is_id
            || intrinsic.kind == IntrinsicKind::DecorationOfText
        {
            let text = self.intrinsic_text(id)?;
            intrinsic.operands.push(IntrinsicOperand::Text(text));
            return Ok(());
        }
        let mut value = self.expr(id)?;
        let Expr { kind, ty, .. } = self.cx.module[value];
        if !is_id {
            let (Some(bits), Some(scalar)) = (self.cx.module.literal(value), ty.scalar()) else {
                return self.cx.fail(span, "expected a constant scalar that cannot be specialized");
            };
            let words = [bits as u32, (bits >> 32) as u32].map(IntrinsicOperand::Word);
            intrinsic.operands.extend(words.into_iter().take(scalar.width().div_ceil(32) as usize));
            return Ok(());
        }
        let is_constant =
            self.cx.module[value].value.is_some() && !matches!(ty, Type::Reference(_));
        // A struct of opaque types becomes several variables.
        let is_split = self.cx.module.types.is_opaque(ty) && ty.is_aggregate();
        let globals = &self.cx.module.globals;
        let is_global =
            !is_split && matches!(kind, ExprKind::Variable(it) if globals.contains(&it));
        let is_allowed =
            is_constant || is_global && intrinsic.kind == IntrinsicKind::DecorationOfIds;
        self.cx.refuse(!is_allowed, span, "expected a constant expression")?;
        if is_constant && let Length::Specialized { expr, .. } = part_of_type(self.cx, value, 0) {
            value = expr;
        }
        intrinsic.operands.push(IntrinsicOperand::Value(value));
        Ok(())
    }
}

/// A variable of a `spirv_type` that the outside may see. Nothing is known of its size or its kind
/// of descriptor, so it keeps only its storage class and its numbers, and is not reflected.
pub(super) fn check_spelled_variable(cx: &mut Context, variable: &mut Variable) -> Checked {
    let class = match variable.storage {
        Storage::Spelled(class) => class,
        Storage::Uniform if variable.qualifiers.binding.is_some() => StorageClass::UniformConstant,
        Storage::Uniform => {
            return cx.fail(variable.span, "a uniform of a `spirv_type` needs a `binding`");
        }
        Storage::Buffer => {
            return cx.fail(variable.span, "a `buffer` variable must be a member of a block");
        }
        other => other.row().class,
    };
    variable.storage = Storage::Spelled(class);
    Ok(())
}

/// The scalar that a `spirv_type` spells, if it is an integer or a float of GLSL's.
pub(super) fn spelled_scalar(module: &Module, ty: Type) -> Option<Scalar> {
    use IntrinsicOperand::Word;
    let Type::Intrinsic(id) = ty else { return None };
    let spelled = module.intrinsics.get(id);
    Some(match (Op::from_u32(spelled.number)?, spelled.operands.as_slice()) {
        (Op::TypeFloat, [Word(16)]) => Scalar::F16,
        (Op::TypeFloat, [Word(32)]) => Scalar::F32,
        (Op::TypeFloat, [Word(64)]) => Scalar::F64,
        (Op::TypeInt, &[Word(width @ (8 | 16 | 32 | 64)), Word(sign)]) => {
            Scalar::integer(width, sign != 0)
        }
        _ => return None,
    })
}

fn is_same_type(module: &Module, a: &Intrinsic, b: &Intrinsic) -> bool {
    let is_same = |pair: (&IntrinsicOperand, &IntrinsicOperand)| match pair {
        (&IntrinsicOperand::Value(x), &IntrinsicOperand::Value(y))
            if module[x].is_constant() && module[y].is_constant() =>
        {
            module[x].ty == module[y].ty && module.value(x) == module.value(y)
        }
        (x, y) => x == y,
    };
    (a.kind, a.number, &a.set, a.operands.len()) == (b.kind, b.number, &b.set, b.operands.len())
        && a.operands.iter().zip(&b.operands).all(is_same)
}

/// A class that the language has a keyword for is that storage, so that its rules and its
/// reflection apply.
fn storage_of_class(cx: &mut Context, number: u32, span: Span) -> Checked<Storage> {
    let storages = Keyword::ALL.iter().filter_map(|keyword| match keyword.row().kind {
        KeywordKind::Storage(storage)
            if !matches!(storage, Storage::Constant | Storage::Parameter(_)) =>
        {
            Some(storage)
        }
        _ => None,
    });
    let mut storages =
        storages.chain([Storage::Private, Storage::PushConstant, Storage::ShaderRecord]);
    match StorageClass::from_u32(number) {
        None | Some(StorageClass::Function | StorageClass::PhysicalStorageBuffer) => {
            cx.fail(span, format!("a global variable cannot have the storage class {number}"))
        }
        Some(StorageClass::UniformConstant) => Ok(Storage::Uniform),
        Some(class) => {
            Ok(storages.find(|it| it.row().class == class).unwrap_or(Storage::Spelled(class)))
        }
    }
}
