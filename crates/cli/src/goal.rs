//! The options that say what the user wants of a model, which `train` and `compare` share.

use metrics::{Aim, Metric};
use report::wording::flag;

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Goal", about = None, long_about = None)]
pub(crate) struct GoalArgs {
    /// The metric to do best on: accuracy, balanced_accuracy, g_mean, mcc, recall, precision,
    /// specificity, f1, macro_f1, roc_auc, pr_auc, log_loss or brier [default: balanced_accuracy]
    #[arg(long, group = "aim")]
    metric: Option<Metric>,
    /// Flag rows for the least cost, given what a miss and a false alarm each cost
    #[arg(long, group = "aim", value_name = "miss=N,alarm=N", value_parser = cost)]
    cost: Option<Aim>,
    /// Find this share of the positive rows, such as 0.9 or 90%
    #[arg(long, group = "aim", value_name = "SHARE", value_parser = share)]
    recall: Option<f64>,
    /// Be right about this share of the flagged rows
    #[arg(long, group = "aim", value_name = "SHARE", value_parser = share)]
    precision: Option<f64>,
    /// Flag this share of the rows, such as 5%
    #[arg(long, group = "aim", value_name = "SHARE", value_parser = share)]
    flag: Option<f64>,
    /// The class to find [default: the rarest]
    #[arg(long, value_name = "CLASS", allow_hyphen_values = true)]
    pub(crate) positive: Option<String>,
}

impl GoalArgs {
    pub(crate) fn aim(&self) -> Aim {
        let given = [
            self.metric.map(Aim::Metric),
            self.cost,
            self.recall.map(Aim::Recall),
            self.precision.map(Aim::Precision),
            self.flag.map(Aim::Flag),
        ];
        given.into_iter().flatten().next().unwrap_or_default()
    }

    /// The options that were given, as the words of a command line.
    pub(crate) fn arguments(&self) -> Vec<String> {
        let aim = match self.aim() {
            aim if aim == Aim::default() => None,
            Aim::Metric(metric) => Some(("metric", metric.to_string())),
            Aim::Cost { miss, alarm } => Some(("cost", format!("miss={miss},alarm={alarm}"))),
            Aim::Recall(share) => Some(("recall", share.to_string())),
            Aim::Precision(share) => Some(("precision", share.to_string())),
            Aim::Flag(share) => Some(("flag", share.to_string())),
        };
        let settings =
            aim.into_iter().chain(self.positive.clone().map(|class| ("positive", class)));
        settings.flat_map(|(setting, value)| flag(setting, Some(value))).collect()
    }
}

fn share(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    let share = number.trim().parse::<f64>().map(|number| number / whole);
    share
        .ok()
        .filter(|&share| share > 0.0 && share <= 1.0)
        .ok_or("give a share, such as 0.05 or 5%")
}

/// A cost that is left out is 1.
pub(crate) fn cost(text: &str) -> Result<Aim, String> {
    let (mut miss, mut alarm) = (None, None);
    for part in text.split(',') {
        let pair = part.split_once('=').map(|(key, value)| (key.trim(), value.trim().parse()));
        match pair {
            Some(("miss", Ok(cost))) if miss.is_none() => miss = Some(cost),
            Some(("alarm", Ok(cost))) if alarm.is_none() => alarm = Some(cost),
            _ => return Err("give both costs, as in miss=10,alarm=1".into()),
        }
    }
    let aim = Aim::Cost { miss: miss.unwrap_or(1.0), alarm: alarm.unwrap_or(1.0) };
    aim.checked().map_err(|error| error.to_string())
}
