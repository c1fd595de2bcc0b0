//! Filters that score and rank features against a class label.
