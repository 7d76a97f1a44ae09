//! Means and medians with their 95% intervals.

use std::fmt;

/// The standard normal quantile for a 95% interval.
const Z: f64 = 1.96;

#[derive(Clone, Copy)]
pub struct Estimate {
    pub value: f64,
    low: f64,
    high: f64,
}

impl Estimate {
    pub fn mean(values: &[f64]) -> Self {
        let count = values.len() as f64;
        let value = values.iter().sum::<f64>() / count;
        let variance = values
            .iter()
            .map(|each| (each - value).powi(2))
            .sum::<f64>()
            / (count - 1.0);
        let error = Z * (variance / count).sqrt();
        Self {
            value,
            low: value - error,
            high: value + error,
        }
    }

    /// The interval lies between order statistics, so it assumes nothing about the distribution.
    pub fn median(mut values: Vec<f64>) -> Self {
        values.sort_by(f64::total_cmp);
        let middle = values.len() / 2;
        let half_width = (Z * (values.len() as f64).sqrt() / 2.0).ceil() as usize;
        Self {
            value: values[middle],
            low: values[middle - half_width],
            high: values[middle + half_width],
        }
    }

    pub fn times(self, factor: f64) -> Self {
        Self {
            value: self.value * factor,
            low: self.low * factor,
            high: self.high * factor,
        }
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { value, low, high } = self;
        let digits = f.precision().unwrap_or(2);
        write!(f, "{value:.digits$} ({low:.digits$} to {high:.digits$})")
    }
}
