//! What one run of the build script leaves for the next: records by key, in one file.
//!
//! Each record has a checksum of its own, tested when it is used, so an unchanged shader's module
//! is copied and never looked at. A record that is damaged is missing, and so is every record that
//! another build script wrote.

use std::hash::{Hash, Hasher};
use std::io::{BufWriter, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;
use std::{env, fs, io};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// A record starts with its key, its checksum and the length of its contents.
const HEADER: usize = 24;

pub(super) fn key(parts: impl Hash) -> u64 {
    // Not zero, which `mix` would keep however many zeros are written.
    let mut hasher = KeyHasher(u128::MAX);
    parts.hash(&mut hasher);
    hasher.finish()
}

/// Unoptimised, the standard hasher takes several times as long.
struct KeyHasher(u128);

impl Hasher for KeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.write_u64(checksum(bytes));
    }

    fn write_u8(&mut self, number: u8) {
        self.write_u64(number.into());
    }

    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }

    fn write_u64(&mut self, number: u64) {
        self.0 = mix(self.0 ^ number as u128);
    }

    fn finish(&self) -> u64 {
        self.0 as u64
    }
}

/// A bijection, so a change within one chunk always changes the state. It has two rounds because
/// after one, a flipped top bit would still be a simple difference that the next chunk could
/// cancel.
const fn mix(state: u128) -> u128 {
    const ODD: u128 = 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835;
    let once = state.wrapping_mul(ODD);
    let twice = (once ^ once >> 64).wrapping_mul(ODD);
    twice ^ twice >> 64
}

/// A quick hash of file contents. Every run sums every source and record, and with the standard
/// hasher, unoptimised, that would take a third of its time.
pub(super) fn checksum(bytes: &[u8]) -> u64 {
    let (mut chunks, rest) = bytes.as_chunks();
    let mut last = [0; 16];
    last[..rest.len()].copy_from_slice(rest);
    let mut state = mix(mix(bytes.len() as u128) ^ u128::from_ne_bytes(last));
    while let [chunk, others @ ..] = chunks {
        state = mix(state ^ u128::from_ne_bytes(*chunk));
        chunks = others;
    }
    mix(state) as u64
}

/// A file's size and the nanoseconds of its last change.
pub(super) fn stamp(path: &Path) -> io::Result<[u64; 2]> {
    let metadata = fs::metadata(path)?;
    Ok([
        metadata.len(),
        metadata.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos() as u64,
    ])
}

/// A new record, as it will stand in the file.
pub(super) struct Record(Vec<u8>);

impl Record {
    pub fn new(key: u64, contents: &impl Serialize) -> Self {
        let contents =
            postcard::to_allocvec(contents).expect("every sequence in a record knows its length");
        let header = [key, key ^ checksum(&contents), contents.len() as u64].map(u64::to_le_bytes);
        Self([header.as_flattened(), &contents].concat())
    }

    pub fn contents<'a, T: Deserialize<'a>>(&'a self) -> T {
        postcard::from_bytes(&self.0[HEADER..]).expect("a record is read as what it was made of")
    }
}

/// Serialises in one piece, where a slice would go byte by byte.
#[derive(Deserialize)]
pub(super) struct Bytes<'a>(pub &'a [u8]);

impl Serialize for Bytes<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0)
    }
}

/// The default is an empty one that lives only in memory.
#[derive(Default)]
pub(super) struct Cache {
    path: PathBuf,
    /// Tells this build script, and so this compiler, from any other.
    writer: u64,
    bytes: Vec<u8>,
    records: FxHashMap<u64, Range<usize>>,
}

impl Cache {
    pub fn load(out_dir: &Path) -> Self {
        let path = out_dir.join("shader-build.cache");
        let writer = key((
            env!("CARGO_PKG_VERSION"),
            env::current_exe().and_then(|script| stamp(&script)).ok(),
        ));
        let bytes = fs::read(&path)
            .ok()
            .filter(|bytes| number(bytes, 0) == Some(writer))
            .unwrap_or_default();
        let mut cache = Self { path, writer, bytes, records: FxHashMap::default() };
        let mut start = size_of::<u64>();
        while let Some(end) = cache.index(start) {
            start = end;
        }
        cache
    }

    /// Takes note of the record at `start`, and gives its end.
    fn index(&mut self, start: usize) -> Option<usize> {
        let length = usize::try_from(number(&self.bytes, start + 16)?).ok()?;
        let end = (start + HEADER).checked_add(length).filter(|&end| end <= self.bytes.len())?;
        self.records.insert(number(&self.bytes, start)?, start..end);
        Some(end)
    }

    pub fn get<'a, T: Deserialize<'a>>(&'a self, key: u64) -> Option<T> {
        let record = &self.bytes[self.records.get(&key)?.clone()];
        let contents = &record[HEADER..];
        (number(record, 8)? == key ^ checksum(contents))
            .then(|| postcard::from_bytes(contents).ok())?
    }

    pub fn insert(&mut self, record: &Record) {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(&record.0);
        self.index(start);
    }

    /// Removes the file until [`Self::save`], so that a build which is killed leaves no account of
    /// half its outputs.
    pub fn withdraw(&self) {
        drop(fs::remove_file(&self.path));
    }

    /// Writes the records with these keys, or all of them. A cache that cannot be written only
    /// costs time.
    pub fn save(&self, keys: Option<&[u64]>) {
        let Ok(file) = fs::File::create(&self.path) else { return };
        let mut file = BufWriter::with_capacity(1 << 16, file);
        drop(file.write_all(&self.writer.to_le_bytes()));
        let mut add = |range: &Range<usize>| drop(file.write_all(&self.bytes[range.clone()]));
        match keys {
            Some(keys) => keys.iter().filter_map(|key| self.records.get(key)).for_each(&mut add),
            None => self.records.values().for_each(&mut add),
        }
    }
}

fn number(bytes: &[u8], start: usize) -> Option<u64> {
    Some(u64::from_le_bytes(*bytes.get(start..)?.first_chunk()?))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_length_and_every_pair_of_flipped_bits_has_its_own_checksum() {
        let mut sums: Vec<u64> = (0..=40).map(|length| checksum(&[0; 40][..length])).collect();
        for (a, b) in (0..320).flat_map(|a| (a..320).map(move |b| (a, b))) {
            let mut bytes = [0; 40];
            bytes[a / 8] |= 1 << (a % 8);
            bytes[b / 8] |= 1 << (b % 8);
            sums.push(checksum(&bytes));
        }
        sums.sort_unstable();
        assert!(sums.windows(2).all(|pair| pair[0] != pair[1]));
    }

    #[test]
    fn a_key_covers_the_order_and_the_bounds_of_its_parts() {
        let lists: [&[&str]; 7] =
            [&[], &[""], &["", ""], &["ab"], &["a", "b"], &["b", "a"], &["ab", ""]];
        assert_eq!(BTreeSet::from(lists.map(key)).len(), lists.len());
        let numbers: [&[u64]; 4] = [&[0], &[0, 0], &[0, 1], &[1, 0]];
        assert_eq!(BTreeSet::from(numbers.map(key)).len(), numbers.len());
    }
}
