//! Chooses numbers for names, so that those who share a name get one number for it.
//!
//! An *owner* is what declares names: a shader for bindings, or the inputs or the outputs of one
//! for locations. A *team* is a set of owners that must agree, such as the shaders of a program.
//! An owner can be in many teams, and is also a team by itself, because its variants must agree.
//!
//! 1. Automatic claims of one name in one team form a *group*. Groups that share an owner are one,
//!    since a file has a single module whichever program it is in.
//! 2. A group whose name has an explicit number in one of its teams follows that number, unless
//!    another name is in the way.
//! 3. Each other group takes the lowest number that is free in all its teams.
//!
//! Every team keeps the numbers that are taken in it, so the work for a claim grows only with the
//! teams that its owner is in.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::partition::Partition;

/// A run of numbers that an owner has, or needs, for a name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Claim<Name> {
    pub owner: usize,
    /// Numbers in different spaces never collide: the descriptor set, or 0 for locations.
    pub space: u32,
    pub name: Name,
    pub length: u32,
}

impl<Name> Claim<Name> {
    fn run_from(&self, start: u32) -> Range<u64> {
        start.into()..u64::from(start) + u64::from(self.length)
    }
}

/// What is in the way of an explicit number that a group would follow.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rivals {
    /// Another name that one of the group's owners has there.
    OfOwners,
    /// That, or another name in a team where nobody gave the group's name this number.
    OfTeams,
}

/// An automatic claim: an index into the result of [`Claims::assign`].
pub(super) type ClaimId = usize;

/// The first explicit number of a name in a team. The earlier of two is the lesser.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Explicit {
    order: usize,
    start: u32,
}

pub(super) struct Claims<Name> {
    rivals: Rivals,
    /// The teams that each owner is in. The team of an owner by itself has the owner's number.
    teams: Vec<Vec<usize>>,
    automatic: Vec<Claim<Name>>,
    ids: FxHashMap<Claim<Name>, ClaimId>,
    /// By team, space and name.
    explicit: FxHashMap<(usize, u32, Name), Explicit>,
    /// By team and space.
    taken: FxHashMap<(usize, u32), Runs>,
    /// For each owner, its claims that have a number, with that number.
    settled: Vec<FxHashSet<(Claim<Name>, u32)>>,
}

impl<Name: Copy + Eq + Hash> Claims<Name> {
    /// The owners are the numbers below `owners`.
    pub fn new(owners: usize, shared_teams: &[Vec<usize>], rivals: Rivals) -> Self {
        let mut teams: Vec<Vec<usize>> = (0..owners).map(|owner| vec![owner]).collect();
        for (team, members) in (owners..).zip(shared_teams) {
            for &owner in members {
                teams[owner].push(team);
            }
        }
        Self {
            rivals,
            teams,
            automatic: Vec::new(),
            ids: FxHashMap::default(),
            explicit: FxHashMap::default(),
            taken: FxHashMap::default(),
            settled: vec![FxHashSet::default(); owners],
        }
    }

    /// Whether the owner is in a team with another.
    pub fn is_shared(&self, owner: usize) -> bool {
        self.teams[owner].len() > 1
    }

    pub fn add_explicit(&mut self, claim: Claim<Name>, start: u32) {
        if self.settle(claim, start) {
            let explicit = Explicit { order: self.explicit.len(), start };
            for &team in &self.teams[claim.owner] {
                self.explicit.entry((team, claim.space, claim.name)).or_insert(explicit);
            }
        }
    }

    /// Earlier claims get lower numbers.
    pub fn add_automatic(&mut self, claim: Claim<Name>) -> ClaimId {
        *self.ids.entry(claim).or_insert_with(|| {
            self.automatic.push(claim);
            self.automatic.len() - 1
        })
    }

    /// The first number of each automatic claim.
    pub fn assign(mut self) -> Vec<u32> {
        let mut starts = vec![0; self.automatic.len()];
        let mut open = Vec::new();
        for group in self.groups() {
            match self.explicit_number(&group) {
                Some(start) => self.settle_group(&group, start, &mut starts),
                None => open.push(group),
            }
        }
        for group in open {
            self.settle_group(&group, self.free_number(&group), &mut starts);
        }
        starts
    }

    fn groups(&self) -> Vec<Vec<ClaimId>> {
        let mut groups = Partition::new(self.automatic.len());
        let mut first_claims = FxHashMap::default();
        for (id, claim) in self.automatic.iter().enumerate() {
            for &team in &self.teams[claim.owner] {
                groups.join(id, *first_claims.entry((team, claim.space, claim.name)).or_insert(id));
            }
        }
        groups.into_groups()
    }

    /// Each claim of the group, with each team that its owner is in.
    fn in_teams(&self, group: &[ClaimId]) -> impl Iterator<Item = (&Claim<Name>, usize)> {
        group.iter().flat_map(|&id| {
            let claim = &self.automatic[id];
            self.teams[claim.owner].iter().map(move |&team| (claim, team))
        })
    }

    fn explicit_number(&self, group: &[ClaimId]) -> Option<u32> {
        let explicit_in =
            |claim: &Claim<Name>, team| self.explicit.get(&(team, claim.space, claim.name));
        let start =
            self.in_teams(group).filter_map(|(it, team)| explicit_in(it, team)).min()?.start;
        let has_rival = |(claim, team): (&Claim<Name>, usize)| {
            if self.end_of_obstacle(claim, team, start).is_none() {
                false
            } else if team == claim.owner {
                self.owner_has_another_name(claim, start)
            } else {
                self.rivals == Rivals::OfTeams
                    && explicit_in(claim, team).is_none_or(|explicit| explicit.start != start)
            }
        };
        (!self.in_teams(group).any(has_rival)).then_some(start)
    }

    fn owner_has_another_name(&self, claim: &Claim<Name>, start: u32) -> bool {
        let wanted = claim.run_from(start);
        self.settled[claim.owner].iter().any(|(other, other_start)| {
            let run = other.run_from(*other_start);
            let overlaps = run.start < wanted.end && wanted.start < run.end;
            overlaps && other.space == claim.space && other.name != claim.name
        })
    }

    fn free_number(&self, group: &[ClaimId]) -> u32 {
        let mut start = 0;
        loop {
            let before = start;
            for (claim, team) in self.in_teams(group) {
                start = self.end_of_obstacle(claim, team, start).unwrap_or(start);
            }
            if start == before {
                return start;
            }
        }
    }

    /// If the claim cannot start at `start` in this team, the next number that is worth a try.
    fn end_of_obstacle(&self, claim: &Claim<Name>, team: usize, start: u32) -> Option<u32> {
        let end = self.taken.get(&(team, claim.space))?.end_of_overlap(claim.run_from(start))?;
        Some(u32::try_from(end).unwrap_or(u32::MAX))
    }

    fn settle_group(&mut self, group: &[ClaimId], start: u32, starts: &mut [u32]) {
        for &id in group {
            starts[id] = start;
            self.settle(self.automatic[id], start);
        }
    }

    /// Takes the claim's numbers in all its teams. `false` if another variant has done so.
    fn settle(&mut self, claim: Claim<Name>, start: u32) -> bool {
        let is_new = self.settled[claim.owner].insert((claim, start));
        if is_new {
            for &team in &self.teams[claim.owner] {
                self.taken.entry((team, claim.space)).or_default().insert(claim.run_from(start));
            }
        }
        is_new
    }
}

/// A set of numbers, as the end of each run by its start. Runs that touch are joined.
#[derive(Default)]
struct Runs(BTreeMap<u64, u64>);

impl Runs {
    fn insert(&mut self, mut new: Range<u64>) {
        while let Some((&start, &end)) = self.0.range(..=new.end).next_back()
            && end >= new.start
        {
            self.0.remove(&start);
            new = new.start.min(start)..new.end.max(end);
        }
        self.0.insert(new.start, new.end);
    }

    /// The end of the last run that shares a number with `wanted`.
    fn end_of_overlap(&self, wanted: Range<u64>) -> Option<u64> {
        let (_, &end) = self.0.range(..wanted.end).next_back()?;
        (end > wanted.start).then_some(end)
    }
}
