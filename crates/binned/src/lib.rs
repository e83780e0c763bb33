//! What forests and boosting share. Cells become small whole numbers called bins, a [`Tree`] tests
//! bins, and a [`Router`] or a [`Sweep`] sends a block of rows down a tree together.
//!
//! ```
//! use binned::{Link, Matrix, Router, Test, Tree, quantile_cuts};
//! use nominal_core::Table;
//!
//! let sizes = [1.0, 2.0, f64::NAN, 9.0];
//! let table = Table::builder().numeric("size", sizes).target("class", ["a", "a", "b", "b"])?;
//! let cuts = [quantile_cuts(&sizes, 254)];
//! assert_eq!(cuts[0], [1.5, 5.5]);
//! let matrix = Matrix::new(table.schema(), table.columns(), &cuts, 0..4);
//! assert_eq!(matrix.bytes(0), [1, 2, 0, 3]);
//!
//! let mut tree = Tree::default();
//! let [left, right] = tree.add_split(None, Test::ordered(0, 2, true));
//! tree.attach(left, Link::leaf(0));
//! tree.attach(right, Link::leaf(1));
//! assert_eq!(Router::default().outcomes(&tree, &matrix, 0..4), [0, 0, 1, 1]);
//! # Ok::<(), nominal_core::Error>(())
//! ```

mod checks;
mod cuts;
mod lists;
mod matrix;
mod partition;
mod preorder;
mod router;
mod scale;
mod sweep;
mod tree;

pub use checks::{Fault, check_cuts, check_importance, require};
pub use cuts::{MAX_CUTS, bin_numbers, cut_between, quantile_cuts, sort_key};
pub use lists::Lists;
pub use matrix::{Matrix, TILE};
pub use partition::partition;
pub use preorder::Preorder;
pub use router::{Router, with_members};
pub use scale::{NARROW_BINS, Scale};
pub use sweep::Sweep;
pub use tree::{Link, Parent, Test, Tree};
