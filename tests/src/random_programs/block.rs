//! Uniform and buffer blocks.
//!
//! glslc often writes invalid SPIR-V where a whole struct or array of a block is used. So it sees
//! private variables in place of the members, which `main` copies from and to the real block one
//! vector or matrix at a time.

use super::generator::{Generator, Mutability};
use super::layout::{Layout, Packing};
use super::types::Type;

pub struct Block {
    pub declaration: String,
    pub layout: Layout,
    /// Each vector and matrix by two names: the program's, and that in the block which glslc sees.
    leaves: Vec<(String, String)>,
}

impl Block {
    pub fn copy_in(&self) -> String {
        self.leaves.iter().map(|(private, real)| format!("{private} = {real}; ")).collect()
    }

    pub fn copy_out(&self) -> String {
        self.leaves.iter().map(|(private, real)| format!("{real} = {private}; ")).collect()
    }
}

/// Text for glslc, and text for us.
pub fn either(reference: &str, ours: &str) -> String {
    format!("#ifdef REFERENCE\n{reference}\n#else\n{ours}\n#endif\n")
}

impl Generator {
    pub fn interface_block(
        &mut self,
        binding: u32,
        packing: Packing,
        mutability: Mutability,
        types: &[Type],
    ) -> Block {
        let order = |row_major| if row_major { "row_major" } else { "column_major" };
        let by_rows = self.one_in(3);
        let instance = if self.rng.bool() { self.fresh_name("block") } else { String::new() };
        let prefix = if instance.is_empty() { String::new() } else { format!("{instance}.") };
        let mut members = String::new();
        let mut private = String::new();
        let mut layouts = Vec::new();
        let mut leaves = Vec::new();
        for ty in types {
            let name = self.fresh_name("b");
            let own_order = self.one_in(5).then(|| self.rng.bool());
            let qualifier =
                own_order.map_or(String::new(), |own| format!("layout({}) ", order(own)));
            members += &format!("    {qualifier}{};\n", self.declarator(&name, ty));
            private += &format!("{ty} {name}; ");
            layouts.push(packing.lay_out(ty, own_order.unwrap_or(by_rows)));
            leaves.extend(
                leaves_of(&name, ty)
                    .iter()
                    .map(|leaf| (format!("{prefix}{leaf}"), format!("real{binding}.{leaf}"))),
            );
            self.declare(&format!("{prefix}{name}"), ty, mutability);
        }
        if !instance.is_empty() {
            private = format!("struct {{ {private}}} {instance};");
        }
        let storage = if mutability == Mutability::ReadOnly { "uniform" } else { "buffer" };
        let head = format!(
            "layout(binding = {binding}, {}, {}) {storage}",
            packing.name(),
            order(by_rows)
        );
        let end = either(&format!("}} real{binding}; {private}"), &format!("}} {instance};"));
        let declaration = format!("{head} Block{binding} {{\n{members}{end}");
        Block { declaration, layout: packing.block(layouts.into_iter()), leaves }
    }
}

fn leaves_of(name: &str, ty: &Type) -> Vec<String> {
    match ty {
        Type::Numeric { .. } => vec![name.to_owned()],
        Type::Array(..) | Type::Struct(..) => ty
            .parts()
            .iter()
            .flat_map(|(step, part)| leaves_of(&format!("{name}{step}"), part))
            .collect(),
    }
}
