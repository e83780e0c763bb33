use nominal_core::vectors::on_every_arch;
use nominal_core::{Learner, Model, Result, Seed};
use table_io::read_table;

use crate::{Kernel, SvmLearner};

#[test]
fn every_instruction_set_gives_the_same_bits() -> Result<()> {
    let table = read_table("../../datasets/credit-g.csv").unwrap();
    for kernel in [Kernel::Rbf, Kernel::Linear] {
        let runs = on_every_arch(|| {
            let svm = SvmLearner::default().kernel(kernel).fit(&table, Seed(1))?.model;
            svm.scores(&table).map(|scores| (scores, svm))
        });
        let runs = runs.into_iter().collect::<Result<Vec<_>>>()?;
        assert!(runs.iter().all(|run| *run == runs[0]), "{kernel}");
    }
    Ok(())
}
