//! The same problem, handed to linfa-svm.

use linfa::Dataset;
use linfa::traits::Fit;
use ndarray::{Array1, Array2};
use nominal_core::encoding::Encoding;
use nominal_core::{Error, Result, Schema};

use crate::kernel::{Kernel, Space};
use crate::pair::{Member, Pair, Solution, TOLERANCE};

/// linfa-svm holds the whole kernel matrix of a pair of classes, in `f64`.
const MATRIX_BYTES: u64 = 2_000_000_000;

/// Refuses classes that linfa-svm cannot take, or says how many pairs fit in memory at once.
pub(crate) fn pairs_at_once(
    classes: &[Vec<Member>],
    encoding: &Encoding,
    schema: &Schema,
) -> Result<usize> {
    if classes.iter().any(|class| class.iter().any(|member| member.cost != class[0].cost)) {
        let message = "solver=linfa cannot take weights that vary within a class; use solver=smo";
        return Err(Error::Unsupported(message.into()));
    }
    let mut sizes: Vec<u64> = classes.iter().map(|class| class.len() as u64).collect();
    sizes.sort_unstable();
    let rows: u64 = sizes.iter().rev().take(2).sum();
    let bytes = rows * rows * 8;
    if bytes > MATRIX_BYTES {
        let gigabytes = bytes.div_ceil(100_000_000) as f64 / 10.0;
        return Err(Error::Limit {
            found: format!("a kernel matrix of {gigabytes} GB, for {rows} rows,"),
            limit: "2 GB for solver=linfa; solver=smo has no such limit".into(),
        });
    }
    // It takes points with all their zeros, and copies those that become support vectors.
    let coordinate_bytes = 2 * size_of::<f64>();
    encoding.check_expanded(schema, rows as usize, "rows", coordinate_bytes)?;
    let bytes = bytes + rows * (encoding.width() * coordinate_bytes) as u64;
    let pairs = (MATRIX_BYTES / bytes.max(1)).max(1);
    Error::check_memory(bytes as usize, format_args!("solver=linfa on {rows} rows"))?;
    Ok(pairs as usize)
}

pub(crate) fn solve(space: &Space, encoding: &Encoding, pair: Pair) -> Result<Solution> {
    let members = pair.concat();
    let mut points = Array2::<f64>::zeros((members.len(), space.width));
    for (member, mut point) in members.iter().zip(points.rows_mut()) {
        encoding.expand(space.row(member.row), point.as_slice_mut().expect("rows are contiguous"));
    }
    let positive = Array1::from_shape_fn(members.len(), |at| at < pair[0].len());
    // Shrinking gives wrong models in linfa-svm 0.8.1.
    let params = linfa_svm::Svm::<f64, bool>::params().eps(TOLERANCE).shrinking(false);
    let params = params.pos_neg_weights(pair[0][0].cost, pair[1][0].cost);
    let params = match space.kernel {
        Kernel::Rbf => params.gaussian_kernel(1.0 / space.gamma),
        Kernel::Linear => params.linear_kernel(),
    };
    let svm = params.fit(&Dataset::new(points, positive));
    let svm = svm.map_err(|error| Error::Unsupported(format!("solver=linfa failed: {error}")))?;
    let terms = members.iter().map(|member| member.row).zip(svm.alpha.iter().copied());
    Ok(Solution {
        terms: terms.filter(|&(_, coefficient)| coefficient != 0.0).collect(),
        bias: -svm.rho,
        // The reason for stopping is public only as text.
        converged: !svm.to_string().starts_with("Reached maximal iterations"),
    })
}
