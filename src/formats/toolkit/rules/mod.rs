//! The rules that the toolkits share, and the chain does not have.

pub mod parallel;
pub mod strays;
