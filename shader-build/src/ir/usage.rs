//! What the entry point turned out to reach. Lowering records it, and reflection and a target's
//! checks read it.

use super::{ExprId, Module, VariableId};
use crate::source::diagnostic::Span;

pub(crate) struct Usage {
    variables: Vec<VariableUse>,
    exprs: Vec<bool>,
    /// The global variables of the SPIR-V in order, each with the source that first asked for it.
    pub globals: Vec<(VariableId, Span)>,
    /// The specialization constants that size its types.
    pub specialized_lengths: Vec<ExprId>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct VariableUse {
    /// A global's result id, if the SPIR-V has it.
    pub id: Option<u32>,
    /// Whether the shader's code mentions it. Unused globals may be in the SPIR-V all the same.
    pub is_used: bool,
    /// Whether it is a texture or sampler that takes part in a depth comparison.
    pub is_compared: bool,
    /// Whether it takes part in sampling without one.
    pub is_filtered: bool,
    /// Where a texel is first fetched from it.
    pub first_fetch: Option<Span>,
}

impl Usage {
    pub fn new(module: &Module) -> Self {
        Self {
            variables: vec![VariableUse::default(); module.variables.len()],
            exprs: vec![false; module.exprs.len()],
            globals: Vec::new(),
            specialized_lengths: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn reach(&mut self, expr: ExprId) {
        self.exprs.as_mut_slice()[expr.0 as usize] = true;
    }

    /// The expressions that the SPIR-V evaluates.
    pub fn reached(&self) -> impl Iterator<Item = ExprId> {
        (0..).zip(&self.exprs).filter(|(_, is_reached)| **is_reached).map(|(id, _)| ExprId(id))
    }
}

impl std::ops::Index<VariableId> for Usage {
    type Output = VariableUse;

    #[inline(always)]
    fn index(&self, variable: VariableId) -> &VariableUse {
        &self.variables.as_slice()[variable.0 as usize]
    }
}

impl std::ops::IndexMut<VariableId> for Usage {
    #[inline(always)]
    fn index_mut(&mut self, variable: VariableId) -> &mut VariableUse {
        &mut self.variables.as_mut_slice()[variable.0 as usize]
    }
}
