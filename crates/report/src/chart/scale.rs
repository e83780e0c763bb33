/// A range between two round numbers, with round ticks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scale {
    step: f64,
    /// The first and the last tick, in steps from zero.
    first: f64,
    last: f64,
}

impl Scale {
    /// From 0 to 1.
    pub(crate) const UNIT: Scale = Scale { step: 0.5, first: 0.0, last: 2.0 };

    /// The scale of about four steps that holds `values`. A step is at least 0.001.
    pub(crate) fn around(values: impl IntoIterator<Item = f64>) -> Scale {
        let ends = values.into_iter().map(|value| (value, value));
        let (low, high) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        let (low, high) = if high - low < 1e-3 { (low - 1e-3, high + 1e-3) } else { (low, high) };
        let powers = (-3..300).map(|power| libm::exp10(power.into()));
        let mut steps = powers.flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * power));
        let step = steps.find(|step| high - low <= 4.0 * step * (1.0 + 1e-9)).unwrap_or(f64::MAX);
        Scale { step, first: (low / step + 1e-9).floor(), last: (high / step - 1e-9).ceil() }
    }

    /// Each tick, and its label.
    pub(crate) fn ticks(self) -> impl Iterator<Item = (f64, String)> {
        let decimals = [0.9, 0.09, 0.009].iter().filter(|&&size| self.step < size).count();
        (0..=(self.last - self.first) as u32).map(move |at| {
            let tick = (self.first + f64::from(at)) * self.step;
            (tick, if tick == 0.0 { "0".into() } else { format!("{tick:.decimals$}") })
        })
    }

    /// How far along the scale `value` lies, from 0 to 1.
    pub(crate) fn share(self, value: f64) -> f64 {
        (value / self.step - self.first) / (self.last - self.first)
    }
}
