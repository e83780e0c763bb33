//! Oversampling by differential evolution, and cleaning by k-means.

pub mod cluster_clean;
