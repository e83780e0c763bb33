//! A coarse, integer copy of the distance that never overstates it by more than a known slack.
//!
//! Each column becomes an *axis*, with an `i16` coordinate for each point. Where a line cannot
//! hold a nominal column's δ, as with three classes or more, its axis only serves to sort points
//! into boxes, and single points are bounded by looking δ² up in a table.

use nominal_core::distance::{Measure, Points};
use rayon::prelude::*;

/// The widest axis. Twice a coordinate still fits an `i16`.
const LONGEST_AXIS: f64 = 32_000.0;
/// The largest squared distance, which leaves room for rounding within an `i32`.
const LARGEST_SQUARE: f64 = (1u32 << 30) as f64;

pub(crate) struct Grid {
    /// `width` coordinates for each place.
    coordinates: Vec<i16>,
    /// The number of axes, padded to pairs.
    pub(crate) width: usize,
    /// The leading pairs of axes that hold their column's whole δ.
    pub(crate) scanned_pairs: usize,
    pub(crate) lookups: Vec<Lookup>,
    /// Grid steps in one unit of distance.
    scale: f64,
}

/// A nominal column whose δ² comes from a table.
pub(crate) struct Lookup {
    /// Its index among the nominal columns.
    pub(crate) column: usize,
    pub(crate) profiles: usize,
    /// Squared steps between each pair of profiles, rounded down.
    pub(crate) squares: Vec<f32>,
}

enum Axis {
    Nominal { column: usize, positions: Vec<f64> },
    Numeric { column: usize, centre: f64, divisor: f64, reach: f64 },
    Padding,
}

impl Grid {
    pub(crate) fn new(points: &Points, point_of_place: &[u32]) -> Grid {
        let (mut axes, mut sorting_axes, mut tables) = (Vec::new(), Vec::new(), Vec::new());
        let mut lengths = Vec::new();
        let (mut nominal, mut numeric) = (0, 0);
        for measure in points.measures() {
            match measure {
                Measure::Nominal(vdm) => {
                    let (positions, length) = centred(vdm.positions());
                    let table = vdm.squares().filter(|squares| !holds(&positions, squares));
                    let axis = Axis::Nominal { column: nominal, positions };
                    if let Some(squares) = table {
                        lengths.push(squares.iter().copied().fold(0.0, f64::max).sqrt());
                        tables.push((nominal, vdm.profiles(), squares));
                        sorting_axes.push(axis);
                    } else if length > 0.0 {
                        lengths.push(length);
                        axes.push(axis);
                    }
                    nominal += 1;
                }
                &Measure::Numeric { divisor, .. } => {
                    let (low, high) = bulk(points, point_of_place, numeric);
                    let (centre, reach) =
                        (low / 2.0 + high / 2.0, (high / 2.0 - low / 2.0) / divisor);
                    if reach > 0.0 && reach < 1e150 {
                        lengths.push(2.0 * reach);
                        axes.push(Axis::Numeric { column: numeric, centre, divisor, reach });
                    }
                    numeric += 1;
                }
            }
        }
        let scanned_pairs = axes.len().div_ceil(2);
        axes.resize_with(2 * scanned_pairs, || Axis::Padding);
        axes.append(&mut sorting_axes);
        axes.resize_with(axes.len().next_multiple_of(2).max(2), || Axis::Padding);

        let longest = lengths.iter().copied().fold(0.0, f64::max);
        let diagonal = lengths.iter().map(|length| length * length).sum::<f64>();
        let scale = (LONGEST_AXIS / longest).min((LARGEST_SQUARE / diagonal).sqrt()).min(1e100);

        let mut coordinates = vec![0; point_of_place.len() * axes.len()];
        let places = coordinates.par_chunks_mut(axes.len()).zip(point_of_place);
        places.with_min_len(2048).for_each(|(coordinates, &point)| {
            let (profiles, numbers) =
                (points.profiles(point as usize), points.numbers(point as usize));
            for (coordinate, axis) in coordinates.iter_mut().zip(&axes) {
                let position = match *axis {
                    Axis::Nominal { column, ref positions } => {
                        positions[usize::from(profiles[column])]
                    }
                    Axis::Numeric { column, centre, divisor, reach } => {
                        ((numbers[column] - centre) / divisor).clamp(-reach, reach)
                    }
                    Axis::Padding => 0.0,
                };
                // The cast rounds towards zero, so it is done where every value is positive.
                *coordinate = ((position * scale + 16_384.5) as i32 - 16_384) as i16;
            }
        });

        let steps = |square: &f64| (square * scale * scale * (1.0 - 1e-6)) as f32;
        let lookups = tables.into_iter().map(|(column, profiles, squares)| Lookup {
            column,
            profiles,
            squares: squares.iter().map(steps).collect(),
        });
        Grid { coordinates, width: axes.len(), scanned_pairs, lookups: lookups.collect(), scale }
    }

    #[inline]
    pub(crate) fn of(&self, place: u32) -> &[i16] {
        &self.coordinates[place as usize * self.width..][..self.width]
    }

    /// Every point within this squared distance has a bound below the result.
    #[inline]
    pub(crate) fn limit(&self, squared_distance: f64) -> i32 {
        // Rounding moves two points apart by at most one step on each axis.
        let radius = squared_distance.sqrt() * self.scale + (self.width as f64).sqrt() + 0.01;
        // `min` also turns the NaN of an overflowing distance into no limit.
        (radius * radius + 1.0).min(i32::MAX.into()) as i32
    }
}

/// Two coordinates as one `i32` lane.
#[inline]
pub(crate) fn pairs(coordinates: &[i16]) -> impl Iterator<Item = i32> {
    coordinates.as_chunks::<2>().0.iter().map(|&pair| bytemuck::cast(pair))
}

fn centred(mut positions: Vec<f64>) -> (Vec<f64>, f64) {
    let low = positions.iter().copied().fold(f64::MAX, f64::min);
    let high = positions.iter().copied().fold(f64::MIN, f64::max);
    positions.iter_mut().for_each(|position| *position -= (low + high) / 2.0);
    (positions, high - low)
}

/// Whether `positions` lie nearly as far apart as `squares` says.
fn holds(positions: &[f64], squares: &[f64]) -> bool {
    let gaps = positions.iter().flat_map(|a| positions.iter().map(move |b| a - b));
    gaps.zip(squares).all(|(gap, square)| gap * gap >= 0.99 * square)
}

/// The range of a numeric column without its far outliers, which would use up the grid's steps.
/// Clamping to it only brings points closer, so the bound holds whatever the sample missed.
fn bulk(points: &Points, point_of_place: &[u32], column: usize) -> (f64, f64) {
    let sample = point_of_place.iter().step_by(point_of_place.len() / 1024 + 1);
    let mut sample: Vec<f64> =
        sample.map(|&point| points.numbers(point as usize)[column]).collect();
    let last = sample.len() - 1;
    let [min, low, high, max] = [0, last / 100, last - last / 100, last]
        .map(|rank| *sample.select_nth_unstable_by(rank, f64::total_cmp).1);
    if low == high {
        return (min, max);
    }
    let (near, far) = ((max - min) / 4.0, 4.0 * (high - low));
    ((min - near).max(low - far).max(f64::MIN), (max + near).min(high + far).min(f64::MAX))
}
