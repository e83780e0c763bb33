//! The best cut of a numeric column at a node.

use super::choose::Candidate;
use super::entropy::{Terms, log2, term_pair};
use super::sorted::{CLASS_SLOTS, Cell, Scale};
use super::{Grower, Node};
use crate::route::Test;
use crate::tolerance::{EPSILON, beats, is_nil, reaches};

/// Class weights on the two sides of a moving cut. Only the node's own classes are kept valid.
pub(super) struct Sides {
    counts: Box<[[u32; 2]; CLASS_SLOTS]>,
    weights: Box<[ClassSides; CLASS_SLOTS]>,
    moved: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
struct ClassSides {
    below: f64,
    total: f64,
    /// x·log2(x) of the two sides, at the last candidate.
    terms: f64,
    has_moved: bool,
}

impl Default for Sides {
    fn default() -> Sides {
        let weights = Box::new([ClassSides::default(); CLASS_SLOTS]);
        Sides { counts: Box::new([[0; 2]; CLASS_SLOTS]), weights, moved: Vec::new() }
    }
}

/// The best cut so far, from low to high.
#[derive(Default)]
struct Record {
    candidates: usize,
    /// The information that the cut saves: its gain times the node's weight.
    saving: f64,
    /// How many cells lie below it, and their weight.
    cells: usize,
    below: f64,
}

impl Grower<'_> {
    /// `weights` holds the weight of each of the node's rows, unless they all weigh 1.
    pub(super) fn score_numeric(
        &self,
        node: &Node,
        (column, cells): (usize, &[Cell]),
        weights: Option<&[f64]>,
        sides: &mut Sides,
    ) -> Candidate {
        let scale = &self.scales[column];
        let known = sides.reset(node, cells, weights);
        let least = self.least_side(known);
        if cells.len() < 2 || beats(2.0 * least, known) {
            return Candidate::unusable(column);
        }
        let margin = EPSILON * node.weight;
        let record = match weights {
            None => sides.scan_counts(cells, scale, least, margin, &self.terms),
            Some(weights) => sides.scan_weights(node, cells, scale, least, margin, weights),
        };
        // Choosing among many cuts is itself information, which the gain must pay for.
        let gain = (record.saving - log2(record.candidates as f64)) / node.weight;
        if record.cells == 0 || is_nil(record.saving * known / node.weight) || reaches(0.0, gain) {
            return Candidate::unusable(column);
        }
        let threshold = scale.threshold(cells[record.cells - 1], cells[record.cells]);
        let branches = self.terms.of(record.below) + self.terms.of(known - record.below);
        Candidate::new(
            Test { column, threshold },
            gain,
            self.split_information(node, known, branches),
        )
    }

    /// The weight that each side of a cut must reach.
    fn least_side(&self, known: f64) -> f64 {
        match 0.1 * known / self.table.classes() as f64 {
            least if reaches(self.min_leaf, least) => self.min_leaf,
            least if beats(least, 25.0) => 25.0,
            least => least,
        }
    }
}

impl Sides {
    /// Puts every cell above the cut, and returns their weight.
    fn reset(&mut self, node: &Node, cells: &[Cell], weights: Option<&[f64]>) -> f64 {
        let is_complete = cells.len() == node.members.len();
        for &(class, weight) in &node.tally.0 {
            let total = if is_complete { weight } else { 0.0 };
            self.counts[usize::from(class)] = [0, total as u32];
            self.weights[usize::from(class)] = ClassSides { total, ..ClassSides::default() };
        }
        match weights {
            _ if is_complete => node.weight,
            None => {
                cells.iter().for_each(|cell| self.counts[cell.class()][1] += 1);
                cells.len() as f64
            }
            Some(weights) => {
                cells.iter().for_each(|c| self.weights[c.class()].total += weights[c.row()]);
                node.classes().map(|class| self.weights[class].total).sum()
            }
        }
    }

    /// While rows weigh 1, moving one across the cut changes the saving by four table entries.
    fn scan_counts(
        &mut self,
        cells: &[Cell],
        scale: &Scale,
        least: f64,
        margin: f64,
        terms: &Terms,
    ) -> Record {
        let steps = &terms.steps[..cells.len()];
        let least = ((least - EPSILON) as usize + 1).min(cells.len());
        let mut step = |at: usize, cell: Cell| {
            let [below, above] = &mut self.counts[cell.class()];
            *above -= 1;
            let class = steps[*below as usize] - steps[*above as usize];
            *below += 1;
            class + (steps[cells.len() - 1 - at] - steps[at])
        };
        let mut saving: f64 = (0..least - 1).map(|at| step(at, cells[at])).sum();
        let (mut record, mut to_beat) = (Record::default(), margin);
        for at in least - 1..cells.len() - least {
            saving += step(at, cells[at]);
            let is_candidate = scale.admits_cut(cells[at], cells[at + 1]);
            record.candidates += usize::from(is_candidate);
            if (saving > to_beat) & is_candidate {
                (record.saving, record.cells, to_beat) = (saving, at + 1, saving + margin);
            }
        }
        Record { below: record.cells as f64, ..record }
    }

    /// Fractions need logarithms, so a class's terms are brought up to date only at a candidate.
    fn scan_weights(
        &mut self,
        node: &Node,
        cells: &[Cell],
        scale: &Scale,
        least: f64,
        margin: f64,
        weights: &[f64],
    ) -> Record {
        let mut known = 0.0;
        for class in node.classes() {
            let class = &mut self.weights[class];
            class.terms = term_pair([0.0, class.total]);
            known += class.total;
        }
        let whole = term_pair([0.0, known]);
        let (mut record, mut below, mut change) = (Record::default(), 0.0, 0.0);
        self.moved.clear();
        for (at, pair) in cells.windows(2).enumerate() {
            let (class, weight) = (&mut self.weights[pair[0].class()], weights[pair[0].row()]);
            class.below += weight;
            below += weight;
            if !std::mem::replace(&mut class.has_moved, true) {
                self.moved.push(pair[0].class());
            }
            let is_wide = reaches(below, least) && reaches(known - below, least);
            if !(is_wide && scale.admits_cut(pair[0], pair[1])) {
                continue;
            }
            while let Some(class) = self.moved.pop() {
                let class = &mut self.weights[class];
                let terms = term_pair([class.below, class.total - class.below]);
                change += terms - class.terms;
                (class.terms, class.has_moved) = (terms, false);
            }
            record.candidates += 1;
            let saving = change + (whole - term_pair([below, known - below]));
            if saving - record.saving > margin {
                record = Record { saving, cells: at + 1, below, ..record };
            }
        }
        record
    }
}
