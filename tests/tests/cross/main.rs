//! Promises that no single crate can keep alone.

mod leakage;
mod panels;
mod recipes;
mod scenarios;
mod support;
