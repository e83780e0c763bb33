//! Pictures of a tree.
