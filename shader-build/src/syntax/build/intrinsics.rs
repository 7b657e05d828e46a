//! `spirv_instruction(..)` and its kin.

use super::{Builder, Class, Meaning};
use crate::syntax::ast::{ExprId, ExprKind};

impl Builder<'_> {
    pub(super) fn intrinsic(&mut self) -> ExprId {
        let start = self.at;
        let Meaning::Intrinsic(kind) = self.meaning() else {
            unreachable!("the token's class is an intrinsic's")
        };
        self.skip(Class::LeftParen);
        let entries = self.commas(Self::intrinsic_entry);
        self.skip(Class::RightParen);
        self.add(ExprKind::Intrinsic(kind, entries), start)
    }

    fn intrinsic_entry(&mut self) -> ExprId {
        let start = self.at;
        let kind = match self.classes[start..] {
            [Class::IntrinsicType, ..] => return self.intrinsic(),
            [Class::IntrinsicId, ..] => {
                self.skip(Class::IntrinsicId);
                ExprKind::IntrinsicId(self.assignment())
            }
            [Class::Name, Class::Assign, Class::LeftBracket, ..] => {
                let name = ExprKind::Name(self.name().symbol);
                let name = self.add(name, start);
                self.skip(Class::Assign);
                self.skip(Class::LeftBracket);
                let items = ExprKind::List(self.commas(Self::assignment));
                self.skip(Class::RightBracket);
                ExprKind::Assign(None, name, self.add(items, start + 2))
            }
            _ => return self.assignment(),
        };
        self.add(kind, start)
    }
}
