use rustc_hash::FxHashMap;

use crate::{Code, MISSING, slot};

/// Past this many profiles, δ is worked out when asked for rather than kept in a table.
const MOST_TABLED_PROFILES: usize = 128;

/// The value difference metric of one nominal column: δ(a, b) = Σ |P(c | a) − P(c | b)|^q over
/// the classes c. A missing cell is a category of its own.
///
/// Categories with the same class proportions are at distance zero, so they share one *profile*.
#[derive(Clone, Debug)]
pub struct Vdm {
    /// By [`slot`]. A category without rows has [`MISSING`] here.
    profile_of_slot: Vec<Code>,
    profiles: Vec<Profile>,
    /// δ² for each pair of profiles, or empty if there are too many.
    squares: Vec<f64>,
    q: f64,
}

/// Class counts in their lowest terms, for the classes that occur.
#[derive(Clone, Debug)]
struct Profile {
    counts: Vec<(Code, u32)>,
    total: u64,
    rows: u64,
}

impl Vdm {
    pub(crate) fn learn(codes: &[Code], categories: usize, classes: &[Vec<u32>], q: f64) -> Vdm {
        let mut counts: Vec<Vec<(Code, u32)>> = vec![Vec::new(); categories + 1];
        let mut tally = vec![0u32; categories + 1];
        let mut seen = Vec::new();
        for (class, rows) in (0..).zip(classes) {
            for &row in rows {
                let slot = slot(codes[row as usize]);
                if tally[slot] == 0 {
                    seen.push(slot);
                }
                tally[slot] += 1;
            }
            for slot in seen.drain(..) {
                counts[slot].push((class, std::mem::take(&mut tally[slot])));
            }
        }

        let mut known = FxHashMap::default();
        let mut profiles: Vec<Profile> = Vec::new();
        let mut profile_of_slot = vec![MISSING; categories + 1];
        for (slot, mut counts) in counts.into_iter().enumerate().filter(|(_, c)| !c.is_empty()) {
            let rows: u64 = counts.iter().map(|&(_, count)| u64::from(count)).sum();
            let divisor = counts.iter().fold(0, |divisor, &(_, count)| gcd(divisor, count));
            counts.iter_mut().for_each(|(_, count)| *count /= divisor);
            let profile = *known.entry(counts).or_insert_with_key(|counts| {
                let total = rows / u64::from(divisor);
                profiles.push(Profile { counts: counts.clone(), total, rows: 0 });
                profiles.len() - 1
            });
            profiles[profile].rows += rows;
            profile_of_slot[slot] = profile as Code;
        }

        let mut squares = Vec::new();
        let size = profiles.len();
        if size <= MOST_TABLED_PROFILES && size * size <= 16 * codes.len() {
            let pairs = profiles.iter().flat_map(|a| profiles.iter().map(move |b| delta(a, b, q)));
            squares.extend(pairs.map(|delta| delta * delta));
        }
        Vdm { profile_of_slot, profiles, squares, q }
    }

    /// δ between two categories, if both occur in the table.
    pub fn delta(&self, a: Code, b: Code) -> Option<f64> {
        let profile = |code| self.profiles.get(usize::from(*self.profile_of_slot.get(slot(code))?));
        Some(delta(profile(a)?, profile(b)?, self.q))
    }

    /// The number of profiles.
    pub fn profiles(&self) -> usize {
        self.profiles.len()
    }

    /// The profile of a category that occurs in the table.
    #[inline]
    pub fn profile(&self, code: Code) -> Code {
        self.profile_of_slot[slot(code)]
    }

    /// δ² for every pair of profiles, one row after another, if they are few enough to be tabled.
    pub fn squares(&self) -> Option<&[f64]> {
        (!self.squares.is_empty()).then_some(&self.squares)
    }

    #[inline]
    pub(crate) fn squared(&self, a: Code, b: Code) -> f64 {
        let (a, b) = (usize::from(a), usize::from(b));
        self.squares.get(a * self.profiles.len() + b).copied().unwrap_or_else(|| {
            let delta = delta(&self.profiles[a], &self.profiles[b], self.q);
            delta * delta
        })
    }

    /// A position on a line for each profile, such that no two lie further apart than their δ.
    /// With two classes and q = 1 they lie exactly δ apart.
    pub fn positions(&self) -> Vec<f64> {
        if self.q != 1.0 {
            return vec![0.0; self.profiles.len()];
        }
        // Any choice of signs gives such a line. A few rounds of power iteration find a long one.
        let all_counts = || self.profiles.iter().flat_map(|profile| &profile.counts);
        let classes = all_counts().map(|&(class, _)| usize::from(class) + 1).max().unwrap_or(0);
        let first = all_counts().next().map(|&(class, _)| usize::from(class));
        let mut signs: Vec<_> =
            (0..classes).map(|c| if Some(c) == first { 1. } else { -1. }).collect();
        let rows: f64 = self.profiles.iter().map(|profile| profile.rows as f64).sum();
        let mut positions = Vec::new();
        for _ in 0..4 {
            let position = |p: &Profile| p.shares().map(|(c, share)| signs[c] * share).sum::<f64>();
            positions = self.profiles.iter().map(position).collect();
            let placed = || self.profiles.iter().zip(&positions);
            let mean = placed().map(|(p, position)| p.rows as f64 * position).sum::<f64>() / rows;
            signs.fill(0.0);
            for (profile, position) in placed() {
                let pull = profile.rows as f64 * (position - mean);
                profile.shares().for_each(|(class, share)| signs[class] += pull * share);
            }
            signs.iter_mut().for_each(|sign| *sign = sign.signum());
        }
        positions
    }
}

impl Profile {
    fn shares(&self) -> impl Iterator<Item = (usize, f64)> {
        let share =
            |&(class, count): &(Code, u32)| (class.into(), count as f64 / self.total as f64);
        self.counts.iter().map(share)
    }
}

/// Cross-multiplies the counts and divides once. Nominal tables are full of equal distances, and
/// subtracting rounded probabilities would break those ties at random.
fn delta(a: &Profile, b: &Profile, q: f64) -> f64 {
    let (mut left, mut right) = (a.counts.iter().peekable(), b.counts.iter().peekable());
    let gaps = std::iter::from_fn(|| {
        let class = [left.peek(), right.peek()].into_iter().flatten().map(|entry| entry.0).min()?;
        let [in_a, in_b] = [&mut left, &mut right]
            .map(|side| side.next_if(|entry| entry.0 == class).map_or(0, |entry| entry.1.into()));
        Some(u64::abs_diff(in_a * b.total, in_b * a.total))
    });
    let denominator = (a.total * b.total) as f64;
    if q == 1.0 {
        gaps.sum::<u64>() as f64 / denominator
    } else {
        gaps.map(|gap| libm::pow(gap as f64 / denominator, q)).sum()
    }
}

fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}
