//! Pipelines by name, cross-validation, metrics and significance tests.
