//! ADASYN-N, ADASYN-kNN, SMOTE-N, SMOTE, ADASYN and their variants.
