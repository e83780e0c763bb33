//! The programs that evenhand is timed beside.

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Peer {
    /// As it is printed, and as its driver knows it.
    pub name: &'static str,
    pub runtime: Runtime,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Runtime {
    Python,
    R,
    Java,
}

const fn python(name: &'static str) -> Peer {
    Peer { name, runtime: Runtime::Python }
}

/// Our own Python package, which runs through the same driver as its peers.
pub(super) const EVENHAND: Peer = python("evenhand");
pub(super) const IMBLEARN: Peer = python("imbalanced-learn");
/// imbalanced-learn with Intel's neighbour search.
pub(super) const IMBLEARN_INTELEX: Peer = python("imbalanced-learn on intelex");
pub(super) const SCIKIT_LEARN: Peer = python("scikit-learn");
pub(super) const INTELEX: Peer = python("scikit-learn-intelex");
pub(super) const PYARROW: Peer = python("pyarrow");
pub(super) const FAISS: Peer = python("faiss");
pub(super) const XGBOOST: Peer = python("XGBoost");
pub(super) const LIGHTGBM: Peer = python("LightGBM");
pub(super) const C50: Peer = Peer { name: "C50", runtime: Runtime::R };
pub(super) const RANGER: Peer = Peer { name: "ranger", runtime: Runtime::R };
pub(super) const WEKA: Peer = Peer { name: "Weka", runtime: Runtime::Java };
