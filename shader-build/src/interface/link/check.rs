//! Runs the checks on every two modules that can meet in a program.
//!
//! Taking the modules two by two would cost the square of their number. So each check takes two
//! *sets* of modules in which any of the first can meet any of the second, and compares only their
//! distinct declarations. Two shaders make one such pair of sets for each choice of their tied
//! axes. For resources, all the shaders without variants that come before one are a single set.

use rustc_hash::{FxHashMap, FxHashSet};

use super::descriptors::Descriptors;
use super::mismatch::{self, Mismatch};
use super::programs::HandOver;
use super::shader::Variant;
use super::types::TypeTable;
use super::{Program, Shader, Sources, varyings};
use crate::source::diagnostic::Diagnostic;

/// By the indices of a shader and of its variant, the ids of variables in that module.
type Variables = FxHashMap<(usize, usize), FxHashSet<u32>>;

pub(super) struct ProgramChecker<'a> {
    shaders: &'a [Shader],
    sources: Sources<'a>,
    types: TypeTable<'a>,
    unwritten_inputs: Variables,
}

/// Variants of two shaders, of which any earlier one can meet any later one.
#[derive(Clone, Default)]
pub(super) struct Meeting<'a> {
    pub earlier: Vec<Variant<'a>>,
    pub later: Vec<Variant<'a>>,
}

impl<'a> ProgramChecker<'a> {
    pub fn new(shaders: &'a [Shader], sources: Sources<'a>) -> Self {
        Self {
            shaders,
            sources,
            types: TypeTable::default(),
            unwritten_inputs: Variables::default(),
        }
    }

    /// The ways in which the program's stages disagree.
    pub fn mismatches(&mut self, program: &Program) -> Vec<Diagnostic> {
        let mut errors = Vec::new();
        if program.is_collection(self.shaders) {
            return errors;
        }
        for hand_over in program.hand_overs(self.shaders) {
            errors.extend(mismatch::errors(self.check_varyings(hand_over), self.sources));
        }
        let pipeline = program.pipeline(self.shaders);
        let pipeline: Vec<&Shader> = pipeline.iter().map(|&index| &self.shaders[index]).collect();
        let mut plain = Descriptors::default();
        let mut with_variants = Vec::new();
        for (position, &later) in pipeline.iter().enumerate() {
            let has_variants = !later.axes.is_empty();
            for &earlier in if has_variants { &pipeline[..position] } else { &with_variants } {
                errors.extend(mismatch::errors(self.check_resources(earlier, later), self.sources));
            }
            if has_variants {
                with_variants.push(later);
            } else {
                let only = [Variant { shader: later, index: 0 }];
                let own = Descriptors::of(&only, &mut self.types);
                let mismatches = plain.mismatches(&own, &mut self.types);
                errors.extend(mismatch::errors(mismatches, self.sources));
                if position + 1 < pipeline.len() {
                    plain.add(only[0], &mut self.types);
                }
            }
        }
        errors
    }

    /// The inputs that nothing reads, and that some checked program does not write. Vulkan wants an
    /// output for every input that an entry point lists.
    pub fn into_unwritten_inputs(self) -> Variables {
        self.unwritten_inputs
    }

    fn check_varyings(&mut self, HandOver { from, to }: HandOver) -> Vec<Mismatch<'a>> {
        for Meeting { earlier, later } in meetings(&self.shaders[from], &self.shaders[to]) {
            let verdict = varyings::compare(&earlier, &later, &mut self.types);
            if !verdict.mismatches.is_empty() {
                return verdict.mismatches;
            }
            for (variant, input) in verdict.unwritten {
                let ids = self.unwritten_inputs.entry((to, variant.index)).or_default();
                ids.extend(input.ids.iter().map(|&(id, _)| id));
            }
        }
        Vec::new()
    }

    fn check_resources(&mut self, earlier: &'a Shader, later: &'a Shader) -> Vec<Mismatch<'a>> {
        for meeting in meetings(earlier, later) {
            let earlier = Descriptors::of(&meeting.earlier, &mut self.types);
            let later = Descriptors::of(&meeting.later, &mut self.types);
            let mismatches = earlier.mismatches(&later, &mut self.types);
            if !mismatches.is_empty() {
                return mismatches;
            }
        }
        Vec::new()
    }
}

/// An axis that two shaders have in common.
struct Tie {
    earlier_axis: usize,
    later_axis: usize,
    /// For each of the later shader's values, its index among the earlier shader's.
    values: Vec<usize>,
}

/// One meeting for each combination of the values of the tied axes.
pub(super) fn meetings<'a>(earlier: &'a Shader, later: &'a Shader) -> Vec<Meeting<'a>> {
    let mut ties = Vec::new();
    for (earlier_axis, axis) in earlier.axes.iter().enumerate() {
        for (later_axis, other) in later.axes.iter().enumerate() {
            ties.extend(other.tie_to(axis).map(|values| Tie { earlier_axis, later_axis, values }));
        }
    }
    // The values of the ties are the digits of a meeting's index.
    let index = |value_of: &dyn Fn(&Tie) -> usize| {
        ties.iter().fold(0, |index, tie| index * tie.values.len() + value_of(tie))
    };
    let mut meetings = vec![Meeting::default(); ties.iter().map(|tie| tie.values.len()).product()];
    for variant in earlier.each_variant() {
        let values = earlier.value_indices(variant.index);
        meetings[index(&|tie| values[tie.earlier_axis])].earlier.push(variant);
    }
    for variant in later.each_variant() {
        let values = later.value_indices(variant.index);
        meetings[index(&|tie| tie.values[values[tie.later_axis]])].later.push(variant);
    }
    meetings
}
