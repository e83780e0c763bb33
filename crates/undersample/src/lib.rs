//! Random undersampling, Tomek links, edited neighbours and their relatives.
