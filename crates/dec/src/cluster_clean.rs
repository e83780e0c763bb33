//! Cleaning by k-means.
