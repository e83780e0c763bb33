//! The parameters of one fit.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Settings {
    pub depth: usize,
    pub rate: f32,
    pub l2: f32,
    pub min_hessian: f32,
    pub row_share: f32,
    pub column_share: f32,
    pub noise: f32,
    pub thinning: f32,
}
