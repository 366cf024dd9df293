from html.parser import HTMLParser

import numpy as np
import pytest
from lime.lime_text import LimeTextExplainer
from oracles.shapley import shapley, subsets
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import whyglass as wg
from whyglass.methods.text import TextGame
from whyglass.models.batch import BatchModel

both_methods = pytest.mark.parametrize("method", ["lime", "shap"])
LONG = "the film we saw on a cold night with two old friends from town was superb but slow"
FILLER = LONG.split()[:-3]
AWKWARD = "Cafe\u0301 <b>&amp;</b></div> $1 or $2\r\n👩‍👩‍👧 很好\n\n  end "


def planted(texts):
    return [2.0 * ("superb" in text) - 1.0 * ("slow" in text) for text in texts]


def tangled(texts):
    return [[np.tanh(len(t) / 30) * ("a" in t), ("cold" in t) and ("the" in t)] for t in texts]


def fitted(classifier):
    rng = np.random.default_rng(0)
    labels = rng.choice(["awful", "fine", "superb"], 150)
    texts = [" ".join([*rng.choice(FILLER, 6), label]) for label in labels]
    return make_pipeline(TfidfVectorizer(), classifier).fit(texts, labels)


@both_methods
def test_planted_words_are_recovered(method):
    frame = wg.explain_text(planted, LONG, method=method).to_frame()
    expected = frame["token"].map({"superb": 2, "slow": -1}).fillna(0)
    np.testing.assert_allclose(frame["weight"], expected, atol=1e-3)


@both_methods
@pytest.mark.parametrize("classifier", [LogisticRegression(), LinearSVC()])
def test_a_pipeline_is_explained_for_every_class(method, classifier):
    model = fitted(classifier)
    result = wg.explain_text(model, LONG, method=method, samples=400)
    scores = getattr(model, "predict_proba", model.decision_function)([LONG])[0]
    assert (result.target, result.prediction) == ("superb", scores[2])
    assert result.tokens[result.weights.argmax()] == "superb"
    awful = wg.explain_text(model, LONG, method=method, samples=400, target="awful")
    np.testing.assert_array_equal(result.for_target("awful").weights, awful.weights)
    assert awful.tokens[awful.weights.argmin()] == "superb"


def test_lime_agrees_with_the_lime_package():
    model = fitted(LogisticRegression())
    peer = LimeTextExplainer(feature_selection="none", random_state=0)
    theirs = dict(peer.explain_instance(LONG, model.predict_proba, labels=[2]).as_list(2))
    result = wg.explain_text(model, LONG)
    np.testing.assert_allclose(result.weights, [theirs[word] for word in result.tokens], atol=0.01)


def test_shap_equals_brute_force_and_estimates_lie_within_their_errors():
    words = FILLER[:10]
    worth = {
        kept: tangled(["".join(words[k] + " " for k in sorted(kept))])[0][0]
        for kept in subsets(range(10))
    }
    text = " ".join(words) + " "
    exact = wg.explain_text(tangled, text, method="shap")
    assert exact.exact
    np.testing.assert_allclose(exact.weights, shapley(worth, 10), atol=1e-12)
    estimate = wg.explain_text(tangled, text, method="shap", samples=600)
    assert not estimate.exact
    assert (np.abs(estimate.weights - exact.weights) < 4 * estimate.stderr).all()
    assert estimate.base + estimate.weights.sum() == pytest.approx(estimate.prediction)


@both_methods
def test_estimates_sharpen_without_further_model_calls(method):
    sent = []
    game = TextGame(BatchModel(lambda texts: sent.extend(texts) or tangled(texts)), LONG)
    steps = game.estimates(method, samples=2000)
    first = next(steps)
    # The whole text goes twice, which shows that the model is not random.
    assert len(sent) == 2 + first.samples < 300
    *_, last = steps
    assert len(sent) == 2 + last.samples <= 2002
    assert last.stderr.mean() < first.stderr.mean() / 2
    direct = wg.explain_text(tangled, LONG, method=method, samples=2000)
    np.testing.assert_array_equal(last.all_weights, direct.all_weights)


def test_every_early_shap_estimate_is_what_its_samples_give_alone():
    for step in TextGame(BatchModel(tangled), LONG).estimates("shap", samples=2000):
        alone = wg.explain_text(tangled, LONG, method="shap", samples=max(step.samples, 144))
        np.testing.assert_array_equal(step.all_weights, alone.all_weights)


def test_dropping_words_gives_the_prediction():
    game = TextGame(BatchModel(planted), "superb but slow")
    assert game.without([0]) == "but slow"
    assert [game.predict(hidden)[0] for hidden in ([], [0], [2], [0, 2])] == [1, -1, 2, 0]
    with pytest.raises(IndexError, match="3 tokens"):
        game.predict([3])


def test_awkward_text_survives_in_the_frame_and_on_the_page():
    result = wg.explain_text(lambda texts: [len(t) for t in texts], AWKWARD, samples=200)
    assert all(AWKWARD[r.start : r.end] == r.token for r in result.to_frame().itertuples())
    shown, tags = [], set()
    parser = HTMLParser()
    parser.handle_data, parser.handle_starttag = shown.append, lambda tag, _: tags.add(tag)
    parser.feed(result._repr_mimebundle_()[0]["text/html"])
    assert "".join(shown) == AWKWARD
    assert tags == {"div", "span", "img"}


@both_methods
@pytest.mark.parametrize(("text", "weights"), [("", []), (" \n", []), ("superb", [2])])
def test_empty_text_and_one_token(method, text, weights):
    result = wg.explain_text(planted, text, method=method)
    assert result.to_frame()["weight"].tolist() == pytest.approx(weights)
    assert result.exact
    assert ("no tokens to weigh" in str(result.chart().title)) == (not weights)


@pytest.mark.parametrize(
    ("model", "options", "error", "message"),
    [
        (lambda texts: [0.5], {}, ValueError, "shape"),
        (lambda texts: np.ones((len(texts), 2, 2)), {}, ValueError, "shape"),
        (lambda texts: np.ones((len(texts), len(texts))), {}, ValueError, "one for each"),
        (lambda texts: [1 if "slow" in t else np.nan for t in texts], {}, ValueError, "NaN"),
        (lambda texts: ["good"] * len(texts), {}, TypeError, "numbers"),
        (make_pipeline(TfidfVectorizer(), LinearSVC()), {}, NotFittedError, "not fitted"),
        (planted, {"method": "shapp"}, ValueError, "Did you mean 'shap'"),
        (planted, {"target": "good"}, ValueError, "no output 'good'"),
        (planted, {"labels": ["a", "b"]}, ValueError, "labels"),
        (planted, {"samples": 10}, ValueError, "too few"),
        (planted, {"batch_size": 0}, ValueError, "batch_size"),
        (planted, {"text": ["a", "b"]}, TypeError, "one string"),
    ],
)
def test_bad_input_is_refused(model, options, error, message):
    with pytest.raises(error, match=message):
        wg.explain_text(model, **{"text": LONG, **options})


def test_dropping_a_word_brings_another_within_what_the_model_reads():
    class Short(BatchModel):
        def window(self, text):
            return 0, 8

    model = Short(lambda texts: [text[:8].count("top") for text in texts])
    before = TextGame(model, "the top top top").explain("shap")
    after = TextGame(model, "the top top top", dropped=[0]).explain("shap")
    assert before.read.tolist() == [True, True, False, False]
    assert after.read.tolist() == [True, True, True, False]
    np.testing.assert_allclose(after.weights, [0, 1, 1, 0])
