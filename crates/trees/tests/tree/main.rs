//! ID3 and C4.5 through their public interface.

mod weka;

use std::path::PathBuf;

use nominal_core::{Learner, Seed, Table, io};
use trees::{Pruning, Tree, TreeLearner};

fn project() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn dataset(name: &str) -> Table {
    io::read_table(project().join(format!("datasets/{name}.csv"))).unwrap()
}

fn unpruned() -> TreeLearner {
    TreeLearner::c45().pruning(Pruning::None).unwrap()
}

fn fit(learner: TreeLearner, table: &Table) -> Tree {
    learner.fit(table, Seed::default()).unwrap().model
}

fn text(tree: &Tree) -> String {
    let mut out = Vec::new();
    tree.write_text(None, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}
