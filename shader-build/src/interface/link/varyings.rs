//! Checks one stage's outputs against the next stage's inputs.
//!
//! An output that nothing reads is fine. So is an input that is only declared, but if nothing
//! writes it, it must leave its entry point's interface.

use rustc_hash::{FxHashMap, FxHashSet};

use super::glsl;
use super::mismatch::{Advice, Mismatch, Site};
use super::pieces::{Piece, Rate, Start, link_name, pieces};
use super::shader::Variant;
use super::types::{TypeId, TypeTable};
use crate::interface::reflect::{BuiltInBlock, Origin, Reflection, Varying};
use crate::language::Stage;

#[derive(Default)]
pub(super) struct Verdict<'a> {
    pub mismatches: Vec<Mismatch<'a>>,
    /// The inputs that nothing reads, and that some earlier variant does not write.
    pub unwritten: Vec<(Variant<'a>, &'a Varying)>,
}

/// Compares the outputs of each of `earlier` with the inputs of each of `later`.
pub(super) fn compare<'a>(
    earlier: &[Variant<'a>],
    later: &[Variant<'a>],
    types: &mut TypeTable<'a>,
) -> Verdict<'a> {
    let outputs = Outputs::new(earlier, types);
    let mut verdict = Verdict::default();
    let mut is_written = FxHashMap::default();
    for &variant in later {
        for varying in &variant.reflection().inputs {
            for piece in pieces(variant.reflection(), varying) {
                let input = DeclaredPiece::new(variant, varying, piece, types);
                let judge = || outputs.judge(&input, types, &mut verdict.mismatches);
                if !*is_written.entry((input.key, varying.used)).or_insert_with(judge) {
                    verdict.unwritten.push((variant, varying));
                }
            }
        }
    }
    verdict.mismatches.extend(built_in_mismatch(earlier, later));
    verdict
}

/// What is compared of a piece.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PieceKey<'a> {
    start: Start,
    rate: Rate,
    ty: TypeId,
    name: &'a str,
    link_name: &'a str,
    automatic: bool,
    per_sample: bool,
}

/// A piece of an input or output in one variant.
#[derive(Clone, Copy)]
struct DeclaredPiece<'a> {
    variant: Variant<'a>,
    varying: &'a Varying,
    piece: Piece<'a>,
    key: PieceKey<'a>,
}

impl<'a> DeclaredPiece<'a> {
    fn new(
        variant: Variant<'a>,
        varying: &'a Varying,
        piece: Piece<'a>,
        types: &mut TypeTable<'a>,
    ) -> Self {
        let key = PieceKey {
            start: piece.start,
            rate: piece.rate,
            ty: types.id(variant.reflection(), piece.ty),
            name: piece.name,
            link_name: link_name(variant.reflection(), varying),
            automatic: varying.automatic,
            per_sample: varying.per_sample,
        };
        Self { variant, varying, piece, key }
    }

    /// Whether the two, which start at one place, are meant for each other. One without a
    /// `location` is meant only for its namesake.
    fn is_meant_for(&self, other: &Self) -> bool {
        !(self.key.automatic || other.key.automatic) || self.key.link_name == other.key.link_name
    }

    /// Whether an input must stay in the interface. `sample` makes a fragment shader run for each
    /// sample, even if nothing reads the input, and another compiler's module is never changed.
    fn is_needed(&self) -> bool {
        self.varying.used
            || self.variant.is_foreign()
            || (self.varying.per_sample && self.stage() == Stage::Fragment)
    }

    fn stage(&self) -> Stage {
        self.variant.shader.stage()
    }

    fn site(&self) -> Site<'a> {
        Site { variant: self.variant, origin: self.piece.origin }
    }

    fn describe(&self) -> String {
        let Piece { rate, ty, name, .. } = self.piece;
        format!("`{}{}`", rate.qualifier(), glsl::declaration(self.variant.reflection(), ty, name))
    }
}

/// The distinct outputs of a set of variants.
struct Outputs<'v, 'a> {
    variants: &'v [Variant<'a>],
    by_start: FxHashMap<Start, Writers<'a>>,
    /// The members of blocks, by the block's name and their own.
    members: FxHashMap<(&'a str, &'a str), Vec<DeclaredPiece<'a>>>,
}

/// The outputs that start at one place.
#[derive(Default)]
struct Writers<'a> {
    distinct: Vec<DeclaredPiece<'a>>,
    /// The position of the first variant that has none, or the number of variants.
    first_gap: usize,
}

impl<'v, 'a> Outputs<'v, 'a> {
    fn new(variants: &'v [Variant<'a>], types: &mut TypeTable<'a>) -> Self {
        let mut outputs =
            Self { variants, by_start: FxHashMap::default(), members: FxHashMap::default() };
        let mut seen = FxHashSet::default();
        for (position, &variant) in variants.iter().enumerate() {
            for varying in &variant.reflection().outputs {
                for piece in pieces(variant.reflection(), varying) {
                    let output = DeclaredPiece::new(variant, varying, piece, types);
                    let writers = outputs.by_start.entry(piece.start).or_default();
                    if writers.first_gap == position {
                        writers.first_gap += 1;
                    }
                    if seen.insert(output.key) {
                        writers.distinct.push(output);
                        if let Some(block) = piece.block {
                            outputs.members.entry((block, piece.name)).or_default().push(output);
                        }
                    }
                }
            }
        }
        outputs
    }

    /// Adds the input's mismatch, if it has one, and says whether every variant writes it.
    fn judge(
        &self,
        input: &DeclaredPiece<'a>,
        types: &mut TypeTable<'a>,
        mismatches: &mut Vec<Mismatch<'a>>,
    ) -> bool {
        let no_writers = Writers::default();
        let writers = self.by_start.get(&input.key.start).unwrap_or(&no_writers);
        let stranger = writers.distinct.iter().find(|output| !output.is_meant_for(input));
        let lacking = self.variants.get(writers.first_gap).or(stranger.map(|it| &it.variant));
        let misfit = writers.distinct.iter().find(|output| {
            output.is_meant_for(input)
                && !(output.key.rate == input.key.rate
                    && types.are_equivalent(output.key.ty, input.key.ty))
        });
        if let Some(output) = misfit {
            mismatches.push(different(output, input));
        } else if input.is_needed() {
            mismatches.extend(match lacking {
                Some(&variant) => Some(unwritten(variant, input)),
                None => self.moved_member(input),
            });
        }
        lacking.is_none()
    }

    /// Within blocks of one name, members may be renamed but may not change places.
    fn moved_member(&self, input: &DeclaredPiece<'a>) -> Option<Mismatch<'a>> {
        let namesakes = self.members.get(&(input.piece.block?, input.piece.name))?;
        let output = namesakes.iter().find(|output| output.key.start != input.key.start)?;
        let message = format!(
            "in the block `{}` the {} shader reads {} at {}, but the {} shader writes it at {}",
            input.key.link_name,
            input.stage(),
            input.describe(),
            input.key.start,
            output.stage(),
            output.key.start,
        );
        Some(Mismatch::between(output.site(), input.site(), message))
    }
}

fn different<'a>(output: &DeclaredPiece<'a>, input: &DeclaredPiece<'a>) -> Mismatch<'a> {
    let written = output.describe();
    let read = input.describe();
    Mismatch {
        message: format!(
            "at {} the {} shader reads {read}, but the {} shader writes {written}",
            input.key.start,
            input.stage(),
            output.stage(),
        ),
        later: input.site(),
        earlier: output.site(),
        label: "written here".to_owned(),
        advice: (written == read).then_some(Advice::Note("the two structs have different members")),
    }
}

fn unwritten<'a>(earlier: Variant<'a>, input: &DeclaredPiece<'a>) -> Mismatch<'a> {
    let reflection = earlier.reflection();
    let outputs: Vec<_> = reflection.outputs.iter().flat_map(|it| pieces(reflection, it)).collect();
    let start = input.key.start;
    let namesake = outputs.iter().find(|output| output.name == input.piece.name);
    let nearest = || outputs.iter().min_by_key(|it| it.start.location.abs_diff(start.location));
    let (origin, label) = match namesake.or_else(nearest) {
        Some(output) => (output.origin, format!("`{}` is at {}", output.name, output.start)),
        None => (Origin { file: 0, line: 1, column: 1 }, "this shader has no outputs".to_owned()),
    };
    let stranger = outputs.iter().find(|output| output.start == start);
    let written = stranger.map_or("nothing".to_owned(), |output| format!("`{}`", output.name));
    let advice = if !input.varying.used && input.variant.is_foreign() {
        Some(Advice::Note("Vulkan wants an output for each input of an entry point, read or not"))
    } else if !input.varying.used {
        Some(Advice::Note("`sample` has an effect even if nothing reads the input"))
    } else if input.key.automatic {
        Some(Advice::Help(
            "an input without a `location` is matched by name: give it the name of an output",
        ))
    } else {
        stranger.map(|_| Advice::Note("an output without a `location` is matched by name"))
    };
    Mismatch {
        message: format!(
            "at {start} the {} shader reads {}, but the {} shader writes {written}",
            input.stage(),
            input.describe(),
            reflection.stage,
        ),
        later: input.site(),
        earlier: Site { variant: earlier, origin },
        label,
        advice,
    }
}

/// Where both stages have a `gl_PerVertex` block, Vulkan wants the same members in the two.
fn built_in_mismatch<'a>(earlier: &[Variant<'a>], later: &[Variant<'a>]) -> Option<Mismatch<'a>> {
    let written = distinct_blocks(earlier, |reflection| &reflection.built_in_outputs);
    let read = distinct_blocks(later, |reflection| &reflection.built_in_inputs);
    let mut pairs = written.iter().flat_map(|output| read.iter().map(move |input| (output, input)));
    let (&(earlier, written), &(later, read)) =
        pairs.find(|(output, input)| output.1 != input.1)?;
    let message = format!(
        "`gl_PerVertex` has `{}` in the {} shader, but `{}` in the {} shader",
        read.join(", "),
        later.variant.shader.stage(),
        written.join(", "),
        earlier.variant.shader.stage(),
    );
    let advice = Some(Advice::Help("redeclare the block with the same members in both shaders"));
    Some(Mismatch { advice, ..Mismatch::between(earlier, later, message) })
}

/// Each list of members, with the first place that has it.
fn distinct_blocks<'a>(
    variants: &[Variant<'a>],
    block_of: fn(&Reflection) -> &Option<BuiltInBlock>,
) -> Vec<(Site<'a>, &'a [String])> {
    let mut distinct: Vec<(Site<'_>, &[String])> = Vec::new();
    for &variant in variants {
        if let Some(BuiltInBlock { members, origin }) = block_of(variant.reflection())
            && distinct.iter().all(|(_, known)| known != members)
        {
            distinct.push((Site { variant, origin: *origin }, members));
        }
    }
    distinct
}
