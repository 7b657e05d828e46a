//! Declarations, functions, types and qualifiers.

use super::{Builder, Class, Meaning, Rule};
use crate::syntax::ast::{
    Attribute, BaseType, Declaration, DeclarationKind, Declarator, Dimension, ExprId, ExprKind,
    Item, Keyword, Members, Name, Parameter, Prototype, QualifiedType, Qualifier, TypeSpecifier,
};
use crate::syntax::nesting;

impl Builder<'_> {
    /// A definition or a prototype.
    pub(super) fn function(&mut self) -> Item {
        let start = self.at;
        let prototype = self.prototype();
        if self.eat(Class::Semicolon) {
            let kind = DeclarationKind::Prototype(prototype);
            return Item::Declaration(Declaration { kind, span: self.since(start) });
        }
        Item::Function { prototype, body: self.compound(), end: self.last() }
    }

    fn prototype(&mut self) -> Prototype {
        let mut attributes = self.attributes();
        let result = self.qualified_type();
        let name = self.name();
        self.skip(Class::LeftParen);
        let parameters = if let Class::RightParen = self.class() {
            Vec::new()
        } else {
            self.commas(Self::parameter)
        };
        self.skip(Class::RightParen);
        attributes.append(&mut self.attributes());
        Prototype { result, name, parameters, attributes }
    }

    fn parameter(&mut self) -> Parameter {
        Parameter {
            ty: self.qualified_type(),
            name: self.optional_name(),
            dimensions: self.dimensions(),
        }
    }

    pub(super) fn declaration(&mut self) -> Declaration {
        let start = self.at;
        let kind = match (self.class(), self.rules[start]) {
            (Class::Precision, _) => self.precision(),
            (_, Rule::local_function) => DeclarationKind::Prototype(self.prototype()),
            _ => {
                let qualifiers = self.qualifiers();
                match self.rules[self.at] {
                    Rule::block => self.block(qualifiers),
                    Rule::names => {
                        let names = if let Class::Name = self.class() {
                            self.commas(Self::name)
                        } else {
                            Vec::new()
                        };
                        DeclarationKind::Qualifiers {
                            qualifiers,
                            names,
                            attributes: self.attributes(),
                        }
                    }
                    _ => self.variables(qualifiers),
                }
            }
        };
        self.skip(Class::Semicolon);
        Declaration { kind, span: self.since(start) }
    }

    fn precision(&mut self) -> DeclarationKind {
        self.skip(Class::Precision);
        DeclarationKind::Precision { precision: self.keyword(), ty: self.type_specifier() }
    }

    fn variables(&mut self, qualifiers: Vec<Qualifier>) -> DeclarationKind {
        let ty = QualifiedType { qualifiers, specifier: self.type_specifier() };
        let declarators =
            if let Class::Name = self.class() { self.commas(Self::declarator) } else { Vec::new() };
        DeclarationKind::Variables { ty, declarators }
    }

    fn block(&mut self, qualifiers: Vec<Qualifier>) -> DeclarationKind {
        let name = self.name();
        let members = self.members();
        let instance = if let Class::Name = self.class() { Some(self.declarator()) } else { None };
        DeclarationKind::Block { qualifiers, name, members, instance }
    }

    pub(super) fn declarator(&mut self) -> Declarator {
        let name = self.name();
        let dimensions = self.dimensions();
        let initializer = if self.eat(Class::Assign) { Some(self.initializer()) } else { None };
        Declarator { name, dimensions, initializer }
    }

    fn initializer(&mut self) -> ExprId {
        let start = self.at;
        if !self.eat(Class::LeftBrace) {
            return self.assignment();
        }
        let mut items = Vec::new();
        while !self.eat(Class::RightBrace) {
            items.push(self.initializer());
            self.eat(Class::Comma);
        }
        self.add(ExprKind::List(items), start)
    }

    fn members(&mut self) -> Vec<Members> {
        let mut members = Vec::new();
        self.skip(Class::LeftBrace);
        while !self.eat(Class::RightBrace) {
            members.push(Members {
                ty: self.qualified_type(),
                declarators: self.commas(Self::declarator),
            });
            self.skip(Class::Semicolon);
        }
        members
    }

    pub(super) fn qualified_type(&mut self) -> QualifiedType {
        QualifiedType { qualifiers: self.qualifiers(), specifier: self.type_specifier() }
    }

    pub(super) fn type_specifier(&mut self) -> TypeSpecifier {
        let start = self.at;
        let base = if self.eat(Class::Struct) {
            BaseType::Struct { name: self.optional_name(), members: self.members() }
        } else if let Class::Template = self.class() {
            let Meaning::Template(template) = self.meaning() else {
                unreachable!("the token's class is a template's")
            };
            self.skip(Class::Less);
            let arguments = self.commas(Self::template_argument);
            self.skip(Class::Greater);
            BaseType::Template(template, arguments)
        } else if let Class::LeftBrace = self.class() {
            BaseType::Block(self.members())
        } else if let Class::IntrinsicType = self.class() {
            BaseType::Intrinsic(self.intrinsic())
        } else {
            BaseType::Named(self.name())
        };
        TypeSpecifier { base, dimensions: self.dimensions(), span: self.since(start) }
    }

    fn template_argument(&mut self) -> ExprId {
        if let Class::IntrinsicType = self.class() { self.intrinsic() } else { self.unary() }
    }

    fn optional_name(&mut self) -> Option<Name> {
        if let Class::Name = self.class() { Some(self.name()) } else { None }
    }

    /// Also reads the indices after a name, until it is known whether they are those of a
    /// constructor's type.
    pub(super) fn dimensions(&mut self) -> Vec<Dimension> {
        let mut dimensions = Vec::new();
        while self.eat(Class::LeftBracket) {
            let start = self.at - 1;
            let size =
                if let Class::RightBracket = self.class() { None } else { Some(self.expression()) };
            self.skip(Class::RightBracket);
            dimensions.push(Dimension { size, span: self.since(start) });
            if dimensions.len() == crate::source::limits::NESTING + 1 {
                self.report(nesting::too_deep(self.since(start), "this array is"));
            }
        }
        dimensions
    }

    fn qualifiers(&mut self) -> Vec<Qualifier> {
        let mut qualifiers = Vec::new();
        loop {
            match self.class() {
                Class::Qualifier
                | Class::PrecisionQualifier
                | Class::NonUniform
                | Class::Shared => {
                    qualifiers.push(Qualifier::Keyword(self.keyword(), self.last()));
                }
                Class::Layout => {
                    self.at += 1;
                    while self.eat(Class::LeftParen) || self.eat(Class::Comma) {
                        let name = self.name();
                        let value =
                            if self.eat(Class::Assign) { Some(self.assignment()) } else { None };
                        qualifiers.push(Qualifier::Layout(name, value));
                    }
                    self.skip(Class::RightParen);
                }
                Class::Intrinsic => {
                    let start = self.at;
                    qualifiers.push(Qualifier::Intrinsic(self.intrinsic(), self.since(start)));
                }
                _ => return qualifiers,
            }
        }
    }

    fn keyword(&mut self) -> Keyword {
        let Meaning::Qualifier(keyword) = self.meaning() else {
            unreachable!("the token's class is a qualifier's")
        };
        keyword
    }

    pub(super) fn attributes(&mut self) -> Vec<Attribute> {
        if !self.eat(Class::LeftBracket) {
            return Vec::new();
        }
        self.skip(Class::LeftBracket);
        let attributes = self.commas(|builder| {
            let name = builder.name();
            let arguments = if let Class::LeftParen = builder.class() {
                builder.arguments()
            } else {
                Vec::new()
            };
            Attribute { name, arguments }
        });
        self.skip(Class::RightBracket);
        self.skip(Class::RightBracket);
        attributes
    }
}
