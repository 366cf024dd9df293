import numpy as np
from charts.examples import contributions, marks
from oracles.drawing import words
from scipy.special import logit

from whyglass.charts import force
from whyglass.charts.style import LOWERS, RAISES
from whyglass.models.head import LOG, LOGIT


def test_pushes_meet_at_the_output_with_the_strongest_nearest():
    bars = sorted(marks(force.chart(contributions([1, -2, 3, -4])), "rect"), key=lambda b: b["x"])
    widths = np.array([bar["width"] for bar in bars])
    np.testing.assert_allclose(widths / widths[0], [1, 3, 4, 2])
    np.testing.assert_allclose(np.diff([bar["x"] for bar in bars]), widths[:-1])
    assert [bar["fill"] for bar in bars] == [RAISES, RAISES, LOWERS, LOWERS]


def test_log_odds_are_named_and_ticked_at_their_probabilities():
    chart = force.chart(contributions([3, -1], link=LOGIT, kind="probability"))
    assert "88.1% (log-odds 2.00)" in words(chart)
    raising = marks(chart, "rect")[0]
    ticks = marks(chart, "text", "axis-label")
    assert len(ticks) >= 4
    odds = logit([float(tick["text"].rstrip("%")) / 100 for tick in ticks])
    places = raising["x"] + (odds + 1) / 3 * raising["width"]
    np.testing.assert_allclose([tick["x"] for tick in ticks], places, atol=1)


def test_logs_are_ticked_in_the_predictions_own_units():
    chart = force.chart(contributions([9, -1], link=LOG))
    assert {"2,981 (log 8.00)", "base 1.00"} <= set(words(chart))
    raising = marks(chart, "rect")[0]
    ticks = marks(chart, "text", "axis-label")
    assert len(ticks) >= 4
    logs = np.log([float(tick["text"].replace(",", "")) for tick in ticks])
    places = raising["x"] + (logs + 1) / 9 * raising["width"]
    np.testing.assert_allclose([tick["x"] for tick in ticks], places, atol=1)


def test_a_name_is_never_cut_to_a_stub():
    labels = ["tenure = 19", "OnlineSecurity = No", "age = 52"]
    shown = words(force.chart(contributions([12, 0.9, 0.8], labels=labels)))
    assert "age" in shown
    assert not any(word.startswith("On") for word in shown)


def test_names_stay_text_and_estimates_show_their_errors():
    chart = force.chart(contributions([1, -1], 0.25, labels=["</script><b> = 1", "a.b = it's"]))
    assert {"</script><b> = 1", "a.b = it's", "+1.00 ± 0.25"} <= set(words(chart))


def test_a_segment_too_narrow_for_its_label_keeps_the_columns_name():
    labels = ["age = 52", "marital = Married, spouse in the armed forces"]
    assert {"age = 52", "marital", "+1.00"} <= set(
        words(force.chart(contributions([5, 1], labels=labels)))
    )
