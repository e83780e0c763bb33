use nominal_core::{Learner, Model, Result, Seed};
use pulp::Arch;
use table_io::read_table;

use super::stripe::FORCED;
use crate::{Kernel, SvmLearner};

#[test]
fn every_instruction_set_gives_the_same_bits() -> Result<()> {
    let table = read_table("../../datasets/credit-g.csv").unwrap();
    let sets = [
        Some(Arch::new()),
        #[cfg(target_arch = "x86_64")]
        pulp::x86::V3::try_new().map(Arch::V3),
    ];
    for kernel in [Kernel::Rbf, Kernel::Linear] {
        let run = |arch| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(1);
            let pool = pool.start_handler(move |_| FORCED.set(Some(arch))).build().unwrap();
            pool.install(|| {
                let svm = SvmLearner::default().kernel(kernel).fit(&table, Seed(1))?.model;
                svm.scores(&table).map(|scores| (scores, svm))
            })
        };
        let portable = run(Arch::Scalar)?;
        for arch in sets.into_iter().flatten() {
            assert!(run(arch)? == portable, "{kernel} on {arch:?}");
        }
    }
    Ok(())
}
