//! The structs of one entry point's reflection: each with the layout rules of the block that it is
//! in, and the sizes that follow from those.

use rustc_hash::FxHashMap;

use super::layout::{Fit, Ruler};
use super::types::{LONG_VECTOR, Target, Types};
use super::{Context, NOWHERE, Result};
use crate::interface::reflect::{Member, Origin, Packing, Struct, Type};

/// What a block is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Uniform,
    Storage,
    PushConstants,
}

/// One entry of the reflection's structs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Instance {
    /// An index into [`Types::structs`].
    declared: usize,
    packing: Option<Packing>,
    is_block: bool,
    /// The Rust type of push constants starts at their first member, so it serves nothing else.
    is_push_constants: bool,
    /// The size that the stride of an address gives it, where the rules give another.
    size: Option<u32>,
}

pub(super) struct Structs<'a> {
    context: &'a Context<'a>,
    pub types: Types<'a>,
    ruler: Ruler,
    instances: Vec<Instance>,
    indices: FxHashMap<Instance, usize>,
    /// For those without a name of their own, the name after what holds them.
    made_up_names: FxHashMap<usize, String>,
}

/// A block that has its index in the reflection.
pub(super) struct Placed {
    pub index: usize,
    pub name: String,
    /// From its first member to the end of its last, unless it has none.
    pub bytes: Option<std::ops::Range<u32>>,
}

impl<'a> Structs<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        Self {
            context,
            types: Types::new(context),
            ruler: Ruler::default(),
            instances: Vec::new(),
            indices: FxHashMap::default(),
            made_up_names: FxHashMap::default(),
        }
    }

    /// Adds the block with this type id. If it has no name, it gets `made_up_name`.
    pub fn block(&mut self, id: u32, role: Role, made_up_name: &str) -> Result<Placed> {
        let declared = self.types.block(id)?;
        let packing = self.packing(declared, role, None)?;
        let index = self.index(Instance {
            declared,
            packing: Some(packing),
            is_block: true,
            is_push_constants: role == Role::PushConstants,
            size: None,
        });
        let structs = &self.types.structs;
        let extent = self.ruler.of_struct(structs, declared, packing);
        if extent.is_open && role == Role::PushConstants {
            return Err("push constants end in a run-time array".to_owned());
        }
        let members = &structs[declared].members;
        self.context.spend(members.len())?;
        let counts = |it: &&Member| !self.ruler.of_type(structs, &it.ty, packing).is_nothing();
        let start = members.iter().filter(counts).map(|member| member.offset).min();
        let name = structs[declared].name.clone().unwrap_or_else(|| {
            self.made_up_names.entry(index).or_insert_with(|| made_up_name.to_owned()).clone()
        });
        Ok(Placed { index, name, bytes: start.map(|start| start..extent.end as u32) })
    }

    /// Adds what a type of device address points to.
    pub fn address_target(&mut self, pointer: u32) -> Result<()> {
        let ty = self.types.outside_blocks(pointer)?;
        self.instantiate(&ty, None).map(drop)
    }

    /// The type of an input or output, from [`Types::outside_blocks`], as the reflection has it.
    pub fn varying(&mut self, ty: &Type, made_up_name: &str) -> Result<Type> {
        let ty = self.instantiate(ty, None)?;
        if let Type::Struct(index) = *ty.innermost() {
            self.made_up_names.entry(index).or_insert_with(|| made_up_name.to_owned());
        }
        Ok(ty)
    }

    /// Of the rules that need no feature of the device, those that fit best. Where both do, the
    /// usual ones for the role.
    fn packing(&mut self, declared: usize, role: Role, stride: Option<u32>) -> Result<Packing> {
        let structs = &self.types.structs;
        let mut fit = |packing| {
            let extent = self.ruler.of_struct(structs, declared, packing);
            let allows = |stride: u64| stride >= extent.size && stride.is_multiple_of(extent.align);
            let stride = stride.filter(|_| !extent.is_open).map(u64::from);
            if stride.is_none_or(allows) { extent.fit } else { Fit::Forbidden }
        };
        let [usual, other] = match role {
            Role::Uniform => [Packing::Std140, Packing::Std430],
            Role::Storage | Role::PushConstants => [Packing::Std430, Packing::Std140],
        };
        let best = if fit(other) > fit(usual) { other } else { usual };
        let found = [best, Packing::Scalar].into_iter().find(|&it| fit(it) > Fit::Forbidden);
        found.ok_or_else(|| {
            let name = structs[declared].name.as_ref();
            format!(
                "{} has members that overlap, are misaligned or lie beyond 2 GiB, or a run-time \
                 array that is not at its end",
                name.map_or("the block".to_owned(), |name| format!("`{name}`"))
            )
        })
    }

    fn index(&mut self, instance: Instance) -> usize {
        *self.indices.entry(instance).or_insert_with(|| {
            self.instances.push(instance);
            self.instances.len() - 1
        })
    }

    fn instantiate(&mut self, ty: &Type, packing: Option<Packing>) -> Result<Type> {
        self.context.spend(size_of::<Type>())?;
        let plain = |types: &Types<'_>, declared: usize| Instance {
            declared,
            packing,
            is_block: types.structs[declared].is_block,
            is_push_constants: false,
            size: None,
        };
        Ok(match *ty {
            Type::Scalar(_) | Type::Vector(..) | Type::Matrix { .. } => ty.clone(),
            Type::Array { ref element, length, stride } => {
                let stride = match **element {
                    Type::Scalar(scalar) if stride == LONG_VECTOR => scalar.width() / 8,
                    _ => stride,
                };
                Type::Array {
                    element: Box::new(self.instantiate(element, packing)?),
                    length,
                    stride,
                }
            }
            // Only a block's Rust type leaves out the array at its end, so no member is a block.
            Type::Struct(declared) if packing.is_some() => Type::Struct(
                self.index(Instance { is_block: false, ..plain(&self.types, declared) }),
            ),
            Type::Struct(declared) => Type::Struct(self.index(plain(&self.types, declared))),
            Type::Reference(target) => {
                let Target { declared, stride } = self.types.targets[target];
                let packing = self.packing(declared, Role::Storage, stride)?;
                let extent = self.ruler.of_struct(&self.types.structs, declared, packing);
                let size = extent.end.next_multiple_of(extent.align);
                let mut instance = plain(&self.types, declared);
                instance.packing = Some(packing);
                instance.is_block |= extent.is_open;
                // So that a slice of the Rust type is what the shader indexes.
                instance.size =
                    stride.filter(|&stride| !extent.is_open && size != u64::from(stride));
                Type::Reference(self.index(instance))
            }
        })
    }

    pub fn finish(mut self) -> Result<Vec<Struct>> {
        let mut structs = Vec::new();
        let mut first_with_name = FxHashMap::default();
        while let Some(&instance) = self.instances.get(structs.len()) {
            let declared = &self.types.structs[instance.declared];
            // The generator tells the layouts of one struct from different structs by the origin.
            let first = declared.name.clone().map_or(structs.len(), |name| {
                *first_with_name.entry(name).or_insert(structs.len())
            });
            let made_up = self.made_up_names.remove(&structs.len());
            let name = declared.name.clone().or(made_up).unwrap_or_else(|| "Struct".to_owned());
            self.context.spend(size_of::<Struct>() + name.len())?;
            let mut structure = Struct {
                name,
                is_block: instance.is_block,
                packing: instance.packing,
                size: 0,
                align: 0,
                members: self.members(instance)?,
                origin: Origin { column: first as u32, ..NOWHERE },
            };
            if let Some(packing) = instance.packing {
                let extent = self.ruler.of_struct(&self.types.structs, instance.declared, packing);
                structure.size = instance.size.unwrap_or(extent.end as u32);
                structure.align = extent.align as u32;
            }
            structs.push(structure);
        }
        Ok(structs)
    }

    fn members(&mut self, instance: Instance) -> Result<Vec<Member>> {
        let mut members = Vec::new();
        for mut member in self.types.structs[instance.declared].members.clone() {
            self.context.spend(size_of::<Member>() + member.name.len())?;
            if let Some(packing) = instance.packing {
                let extent = self.ruler.of_type(&self.types.structs, &member.ty, packing);
                if extent.is_nothing() {
                    continue;
                }
                member.size = extent.size as u32;
            }
            member.ty = self.instantiate(&member.ty, instance.packing)?;
            members.push(member);
        }
        Ok(members)
    }
}
