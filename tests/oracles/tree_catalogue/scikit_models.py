"""scikit-learn's trees, forests, bagging and boosting."""

from functools import partial

from oracles.tree_catalogue import data
from oracles.tree_catalogue.data import WEIGHTS, fitted
from sklearn import ensemble, tree
from sklearn.linear_model import LinearRegression


class OwnForest(ensemble.RandomForestRegressor):
    """A user's subclass."""


def _maker(kind, **defaults):
    return lambda **params: partial(kind, random_state=0, **defaults | params)


tree_r = _maker(tree.DecisionTreeRegressor, max_depth=5)
tree_c = _maker(tree.DecisionTreeClassifier, max_depth=5)
forest_r = _maker(ensemble.RandomForestRegressor, n_estimators=4, max_depth=5)
forest_c = _maker(ensemble.RandomForestClassifier, n_estimators=4, max_depth=5)
extra_r = _maker(ensemble.ExtraTreesRegressor, n_estimators=4, max_depth=5)
extra_c = _maker(ensemble.ExtraTreesClassifier, n_estimators=4, max_depth=5)
bagging_r = _maker(ensemble.BaggingRegressor, estimator=tree_r()(), n_estimators=4)
bagging_c = _maker(ensemble.BaggingClassifier, estimator=tree_c()(), n_estimators=4)
ada_r = _maker(ensemble.AdaBoostRegressor, n_estimators=6)
ada_c = _maker(ensemble.AdaBoostClassifier, n_estimators=8)
boosting_r = _maker(ensemble.GradientBoostingRegressor, n_estimators=6)
boosting_c = _maker(ensemble.GradientBoostingClassifier, n_estimators=6)
hist_r = _maker(ensemble.HistGradientBoostingRegressor, max_iter=6, min_samples_leaf=12)
hist_c = _maker(ensemble.HistGradientBoostingClassifier, max_iter=6, min_samples_leaf=12)

_NATIVE = {"categorical_features": [1, 3]}
_STOPS = {"n_iter_no_change": 2, "learning_rate": 0.9, "validation_fraction": 0.3}

READABLE = {
    "tree": fitted(tree_r()),
    "tree-single-leaf": fitted(tree_r(), target="constant"),
    "tree-missing": fitted(tree_c(), data.gaps, "three words"),
    "tree-late-missing": fitted(tree_r(), data.late_gaps),
    "tree-large-integers": fitted(tree_r(), data.large_integers),
    "extra-tree": fitted(_maker(tree.ExtraTreeRegressor, max_depth=6)()),
    "forest-unlimited-depth": fitted(forest_r(max_depth=None, n_estimators=2)),
    "forest-binary": fitted(forest_c(class_weight="balanced"), data.gaps, "two words"),
    "forest-multiclass": fitted(forest_c(), data.nullable, "three words"),
    "forest-weights": fitted(forest_r(), sample_weight=WEIGHTS),
    "forest-several-outputs": fitted(forest_r(), target="values"),
    "forest-several-targets": fitted(forest_c(), target="two and three"),
    "forest-monotone": fitted(forest_c(monotonic_cst=[1, 0, 0, 0, 0]), target="two"),
    "forest-sparse": fitted(forest_r(), data.scattered),
    "forest-polars": fitted(forest_r(), data.polars_numbers),
    "forest-subclass": fitted(_maker(OwnForest, n_estimators=3, max_depth=4)()),
    "extra-trees": fitted(extra_c(), data.gaps, "three"),
    "extra-trees-sparse-columns": fitted(extra_r(), data.scattered_columns),
    "tree-categories": fitted(tree_r(**_NATIVE), data.unseen_categories),
    "forest-categories": fitted(forest_c(**_NATIVE), data.unseen_categories, "two"),
    "forest-category-codes": fitted(forest_r(**_NATIVE), data.codes),
    "extra-trees-hashed-categories": fitted(extra_r(**_NATIVE), data.unseen_categories),
    "bagging-column-subsets": fitted(bagging_r(max_features=3), data.gaps),
    "bagging-repeated-columns": fitted(bagging_r(bootstrap_features=True), data.scattered),
    "bagging-rare-class": fitted(bagging_c(max_samples=0.4), target="rare class"),
    "adaboost-binary": fitted(ada_c(), target="two words"),
    "adaboost-multiclass": fitted(ada_c(estimator=tree_c(max_depth=3)()), data.scattered, "three"),
    "adaboost-perfect-fit": fitted(ada_c(estimator=tree_c(max_depth=None)()), target="two"),
    "boosting": fitted(boosting_r(subsample=0.6), data.single_precision),
    "boosting-absolute-error": fitted(boosting_r(loss="absolute_error")),
    "boosting-zero-start": fitted(boosting_r(init="zero"), data.scattered),
    "boosting-early-stopping": fitted(boosting_r(n_estimators=50, **_STOPS)),
    "boosting-binary": fitted(boosting_c(), target="two words"),
    "boosting-exponential": fitted(boosting_c(loss="exponential"), target="two"),
    "boosting-multiclass": fitted(boosting_c(), target="three words"),
    "hist": fitted(hist_r(), data.infinite),
    "hist-late-missing": fitted(hist_r(), data.late_gaps, sample_weight=WEIGHTS),
    "hist-large-integers": fitted(hist_r(), data.large_integers),
    "hist-poisson": fitted(hist_r(loss="poisson"), target="positive"),
    "hist-gamma": fitted(hist_r(loss="gamma"), target="positive"),
    "hist-early-stopping": fitted(hist_r(max_iter=50, early_stopping=True, **_STOPS)),
    "hist-categories": fitted(hist_c(), data.unseen_categories, "two words"),
    "hist-category-codes": fitted(hist_r(**_NATIVE), data.codes),
    "hist-polars": fitted(hist_r(), data.polars_categories),
    "hist-multiclass": fitted(hist_c(), data.categories, "three words"),
}
UNREADABLE = {
    "adaboost-median": fitted(ada_r()),
    "boosting-linear-start": fitted(boosting_r(init=LinearRegression())),
}
