//! Promises that no single crate can keep alone.

mod leakage;
mod optimizers;
mod panels;
mod recipes;
mod scenarios;
mod support;
