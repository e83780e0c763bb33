//! The kinds of model that a model file can hold. A new model needs one line here.

use std::fmt;
use std::sync::Arc;

use nominal_core::{Column, Model, Schema, Scores};
use serde::{Deserialize, Serialize};

use crate::blend::{Blend, Member};

macro_rules! any_model {
    ($($(#[$doc:meta])* $variant:ident($model:ty),)*) => {
        /// A model of any kind. In the model file, its key is the variant's name in kebab case.
        #[derive(Clone, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        #[non_exhaustive]
        pub enum AnyModel {
            $($(#[$doc])* $variant($model),)*
            /// A model from outside evenhand, which cannot be saved.
            #[serde(skip)]
            Custom(Arc<dyn Model>),
        }

        impl AnyModel {
            fn inner(&self) -> &dyn Model {
                match self {
                    $(AnyModel::$variant(model) => model,)*
                    AnyModel::Custom(model) => &**model,
                }
            }
        }

        impl fmt::Debug for AnyModel {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                match self {
                    $(AnyModel::$variant(model) => model.fmt(f),)*
                    AnyModel::Custom(_) => f.write_str("Custom"),
                }
            }
        }

        $(impl From<$model> for AnyModel {
            fn from(model: $model) -> AnyModel {
                AnyModel::$variant(model)
            }
        })*
    };
}

any_model! {
    /// An ID3 or C4.5 tree.
    Tree(trees::Tree),
    /// A few short rules.
    Rules(trees::rules::RuleList),
    /// A random forest.
    Forest(trees::forest::Forest),
    /// Gradient-boosted trees.
    Boost(boost::Boost),
    /// A support vector classifier.
    Svm(svm::Svm),
    /// A logistic regression.
    Logistic(additive::Logistic),
    /// A naive Bayes model.
    NaiveBayes(additive::NaiveBayes),
    /// A k-nearest-neighbours classifier.
    Knn(neighbours::Knn),
    /// A blend of other models, as `auto` learns.
    Blend(Blend<AnyModel>),
}

impl Member for AnyModel {
    fn is_blend(&self) -> bool {
        matches!(self, AnyModel::Blend(_))
    }
}

impl Model for AnyModel {
    fn schema(&self) -> &Schema {
        self.inner().schema()
    }

    fn score_columns(&self, columns: &[Column]) -> Scores {
        self.inner().score_columns(columns)
    }

    fn used_features(&self) -> Vec<bool> {
        self.inner().used_features()
    }

    fn is_calibrated(&self) -> bool {
        self.inner().is_calibrated()
    }
}
