//! Promises that no single crate can keep alone.

mod leakage;
mod optimizers;
mod outcomes;
mod panels;
mod recipes;
mod scenarios;
mod signal;
mod support;
