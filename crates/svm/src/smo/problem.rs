//! The coefficients that are being optimised, and their residuals.

/// Indexed by whether a row can move. A look-up, because a branch on that is unpredictable.
const BARRIER: [f64; 2] = [f64::INFINITY, 0.0];

/// One row's coefficient and its bounds.
#[derive(Clone, Copy)]
pub(super) struct Variable {
    pub(super) row: u32,
    pub(super) value: f64,
    /// The bound that is not zero.
    pub(super) bound: f64,
}

impl Variable {
    pub(super) fn highest(&self) -> f64 {
        if self.bound > 0.0 { self.bound } else { 0.0 }
    }

    pub(super) fn lowest(&self) -> f64 {
        if self.bound < 0.0 { self.bound } else { 0.0 }
    }

    pub(super) fn can_rise(&self) -> bool {
        self.value < self.highest()
    }

    pub(super) fn can_fall(&self) -> bool {
        self.value > self.lowest()
    }

    pub(super) fn is_free(&self) -> bool {
        self.can_rise() & self.can_fall()
    }
}

/// The largest residual of a row that can rise, and the smallest of one that can fall.
#[derive(Clone, Copy)]
pub(super) struct Extremes {
    pub(super) top: f64,
    pub(super) bottom: f64,
}

impl Extremes {
    pub(super) fn gap(self) -> f64 {
        self.top - self.bottom
    }

    pub(super) fn middle(self) -> f64 {
        (self.top + self.bottom) / 2.0
    }
}

/// The rows being optimised, while any others stay as they are.
pub(super) struct Problem {
    pub(super) variables: Vec<Variable>,
    pub(super) residuals: Vec<f64>,
}

impl Problem {
    pub(super) fn rows(&self) -> impl Iterator<Item = (&Variable, f64)> {
        self.variables.iter().zip(self.residuals.iter().copied())
    }

    pub(super) fn part(&self, places: &[u32]) -> Problem {
        Problem {
            variables: places.iter().map(|&at| self.variables[at as usize]).collect(),
            residuals: places.iter().map(|&at| self.residuals[at as usize]).collect(),
        }
    }

    /// The residual of a row that can rise, and otherwise less than any.
    pub(super) fn rising(&self, at: usize) -> f64 {
        self.residuals[at] - BARRIER[usize::from(self.variables[at].can_rise())]
    }

    /// The residual of a row that can fall, and otherwise more than any.
    pub(super) fn falling(&self, at: usize) -> f64 {
        self.residuals[at] + BARRIER[usize::from(self.variables[at].can_fall())]
    }

    pub(super) fn extremes(&self) -> Extremes {
        let (mut top, mut bottom) = (f64::NEG_INFINITY, f64::INFINITY);
        for at in 0..self.variables.len() {
            let (rising, falling) = (self.rising(at), self.falling(at));
            top = if rising > top { rising } else { top };
            bottom = if falling < bottom { falling } else { bottom };
        }
        Extremes { top, bottom }
    }

    /// The places of the rows that could pair in a step with one `margin` inside the extremes.
    /// While that is under half the gap, they include every free row.
    pub(super) fn unsettled(&self, extremes: Extremes, margin: f64) -> Vec<u32> {
        let (top, bottom) = (extremes.top - margin, extremes.bottom + margin);
        let (mut places, mut count) = (vec![0; self.variables.len()], 0);
        for at in 0..self.variables.len() {
            places[count] = at as u32;
            count += usize::from((self.rising(at) >= bottom) | (self.falling(at) <= top));
        }
        places.truncate(count);
        places
    }

    /// Takes the values of `part`, which came from `places`, and lists what changed.
    pub(super) fn absorb(&mut self, part: &[Variable], places: &[u32]) -> Vec<Change> {
        let changes = places.iter().zip(part).filter_map(|(&place, &new)| {
            let old = std::mem::replace(&mut self.variables[place as usize], new);
            let change = Change { place, row: new.row, by: new.value - old.value };
            (change.by != 0.0).then_some(change)
        });
        changes.collect()
    }

    /// The mean residual of the free rows, which lie on the margin.
    pub(super) fn bias(&self) -> f64 {
        let free = self.rows().filter(|(variable, _)| variable.is_free());
        let (count, sum) =
            free.fold((0.0, 0.0), |(n, sum), (_, residual)| (n + 1.0, sum + residual));
        if count > 0.0 { sum / count } else { self.extremes().middle() }
    }
}

/// A move of one coefficient that the residuals do not yet reflect.
#[derive(Clone, Copy)]
pub(super) struct Change {
    pub(super) place: u32,
    pub(super) row: u32,
    pub(super) by: f64,
}
