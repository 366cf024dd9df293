"""Whatever a browser sends gets an answer, starts no great work, and reveals nothing hidden."""

import copy
import json
import re

import pytest
from faults.calls import FIELDS, WIDGETS, assert_same, own_names, requests_of
from faults.patients import Classifier, Patient, X, y
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder
from sklearn.tree import DecisionTreeClassifier
from widgets.visitor import Visitor

import whyglass as wg
from whyglass.widgets.core.params import Param

SECRETS = ["secret", "hush", "987654"]
EXAMPLES, STATE_EXAMPLES = 8, 60
MOST_BYTES = 1_000_000
MOST_ROWS = 200_000


def nested(depth, wrap):
    value = 0
    for _ in range(depth):
        value = wrap(value)
    return value


ODD = [
    *(None, True, False, -1, 0, 1, 2, 3, 2**31, 2**63, -(2**63) - 1, 10**400, 0.5, -0.0, 1e308),
    *(-1e308, 5e-324, float("nan"), float("inf"), "", " ", "0", "-1", "nan", "inf", "1e999"),
    *("1e308", "9" * 5000, "#-1", "#99", "[" * 5000, "\0", "\ud800", "__class__", "secret"),
    *("x" * 60_000, [], {}, [None], [[]], [{}], [0, 0], [1e308, -1e308], [0] * 60_000),
    *(nested(400, lambda value: [value]), nested(400, lambda value: {"scenario": value})),
]
odd = st.sampled_from(range(len(ODD))).map(ODD.__getitem__)
junk = odd | st.recursive(
    st.integers() | st.floats() | st.text(max_size=4) | st.sampled_from(sorted(FIELDS)),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(sorted(FIELDS)), inner, max_size=3)
    ),
    max_leaves=4,
)
STATES = {
    "edits": FIELDS["edits"],
    "cohort": [*FIELDS["cohort"], {"on": "rows", "rows": [1, 2]}, {"on": "class", "levels": ["1"]}],
    "_pins": [{"name": "mine", "row": 1, "edits": FIELDS["edits"]}],
    "payoffs": FIELDS["payoffs"],
    "hidden": [1],
    "dropped": [1],
}


def quick(examples):
    options = {"derandomize": True, "database": None, "deadline": None}
    return settings(max_examples=examples, phases=[Phase.generate], **options)


def narrowed(patient):
    table = X.assign(secret=X.c + 987654.5, c=[f"hush{k % 3}" for k in range(len(X))])
    table = table.assign(level=["p", "q"] * 10)
    encode = make_column_transformer((OrdinalEncoder(), ["c", "level"]), remainder="passthrough")
    model = make_pipeline(encode, DecisionTreeClassifier(random_state=0)).fit(table, y)
    return wg.explore(model, table, y, columns=["a", "b", "level"])


VIEWS = WIDGETS | {
    "some columns": narrowed,
    "some panels": lambda model: wg.explore(model, X, y, panels=["importance"]),
    "one panel": lambda model: wg.explore(model, X, y).panel("row"),
    "boundaries": lambda model: wg.explore_boundaries({"one": Classifier(model)}, X, y),
    "game": lambda _: wg.ShapleyGame(["a", "b"], len),
    "steps": lambda model: wg.PdpSteps(model, X, "a"),
    "number": lambda _: wg.Question("How many?", 2),
    "choice": lambda _: wg.Question("Which?", "q", choices=["p", "q"]),
}
every_view = pytest.mark.parametrize("kind", VIEWS)


class Stranger(Visitor):
    """Sends whole messages as the comm would deliver them, and checks all that comes back."""

    def __init__(self, kind):
        self.patient, self.sent = Patient(), []
        super().__init__(VIEWS[kind](self.patient))
        self.view._send = self._note

    def deliver(self, data, buffers=()):
        self.view._handle_msg({"content": {"data": data}, "buffers": list(buffers)})

    def outcome(self, name, params, buffers=()):
        """The last reply to a request."""
        self.received, self.patient.sizes = 0, []
        content = {"id": "fuzz", "name": name, "params": params}
        self.deliver({"method": "custom", "content": content}, buffers)
        while not (reply := self.reply()).get("done"):
            pass
        assert reply["id"] == "fuzz"
        assert self.received < MOST_BYTES
        assert sum(self.patient.sizes) < MOST_ROWS
        return reply

    def state(self):
        state = self.view.get_state(list(self.view.traits(shared=True)))
        return json.loads(json.dumps(state, allow_nan=False))

    def _note(self, message, buffers=None):
        self.sent.append(message)
        json.dumps(message, ensure_ascii=False, default=str).encode()  # as the kernel must
        self._receive(message, buffers)


def places(value, path=()):
    """The path to every part of a JSON value."""
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


def replaced(value, path, new):
    if not path:
        return new
    value = copy.copy(value)
    value[path[0]] = replaced(value[path[0]], path[1:], new) if path[1:] else new
    return value


def fields_read(stranger, name, params, monkeypatch):
    """The paths that matter to a request: those whose last name it asks for."""
    asked, original = set(), Param.__getitem__
    with monkeypatch.context() as patch:
        patch.setattr(Param, "__getitem__", lambda self, key: asked.add(key) or original(self, key))
        stranger.outcome(name, params)
    given = [path for path in places(params) if asked.issuperset(filter(_is_name, path))]
    return given + [(key,) for key in sorted(asked - set(params))]


def _is_name(key):
    return isinstance(key, str)


@every_view
def test_every_request_with_any_value_in_any_field(kind, monkeypatch):
    stranger = Stranger(kind)
    requests = requests_of(stranger.view)
    before = {name: _last(stranger, name, params) for name, params in requests.items()}
    paths = {name: fields_read(stranger, name, requests[name], monkeypatch) for name in requests}

    @quick(EXAMPLES)
    @given(st.data())
    def fuzz(data):
        for name, params in requests.items():
            path = data.draw(st.sampled_from(paths[name]))
            reply = stranger.outcome(name, replaced(params, path, data.draw(junk)), [b"stray"])
            # Any other kind of error shows that a value got past the checks.
            if re.match(r"\w+Error\b(?!: There is no number)", error := reply.get("error", "")):
                assert error.startswith(str(before[name])), (name, path)

    fuzz()
    for name in set(requests) - {"reveal", "row.ahead"}:
        assert_same([_last(stranger, name, requests[name]), 0], [before[name], 0], name)
    if kind == "some columns":
        # An error may repeat what the stranger sent.
        told = json.dumps([stranger.view.get_state("_info"), stranger.sent], default=str)
        told = told.replace("'secret'", "").replace('\\"secret\\"', "")
        assert not [secret for secret in SECRETS if secret in told]


def _last(stranger, name, params):
    try:
        return stranger.ask(name, **params)[-1:]
    except RuntimeError as error:
        return str(error)


@every_view
def test_any_envelope(kind):
    stranger = Stranger(kind)
    state = stranger.state()
    names = [*own_names(stranger.view), "row.", ".", "row.np", "row.explain.lane", "os.system"]
    for name in set(names) - set(requests_of(stranger.view)):
        assert stranger.outcome(name[:64], FIELDS)["error"].startswith("There is no request")

    @quick(25)
    @given(junk, st.sampled_from([(), ("id",), ("name",), ("cancel",)]))
    def fuzz(value, path):
        content = replaced({"id": "odd", "name": "none", "params": {}}, path, value)
        stranger.deliver({"method": "custom", "content": content}, [b"", b"stray"])

    fuzz()
    assert all("error" in reply for reply in stranger._replies.queue)
    assert stranger.state() == state


@every_view
def test_any_value_for_any_trait(kind):
    stranger = Stranger(kind)
    view, opening = stranger.view, stranger.state()
    fixed = view.get_state(set(view.keys) - set(opening))
    explained = getattr(view, "explanation", None)
    valid = {name: STATES.get(name, value) for name, value in opening.items()}
    paths = [*places(valid), *((name,) for name in [*view.trait_names(), "unknown"])]

    @quick(STATE_EXAMPLES)
    @given(st.sampled_from(list(places(valid))) | st.sampled_from(paths), junk)
    def fuzz(path, value):
        state = replaced(valid, path, value)
        view.set_state({path[0]: state[path[0]]} if path else state)
        assert set(stranger.state()) == set(opening)

    fuzz()
    assert view.get_state(fixed) == fixed
    view.set_state({name: value for name, value in opening.items() if name != "_feature"})
    assert stranger.state() | {"_feature": 0} == opening | {"_feature": 0}
    if explained is not None:
        assert_same(view.explanation, explained)


def test_panels_that_are_not_offered_cannot_be_reached():
    stranger = Stranger("some panels")
    offered = {name.split(".")[0] for name in requests_of(stranger.view) if "." in name}
    assert offered == {"importance", "row"}
    assert {name for name in requests_of(stranger.view) if name.startswith("row.")} == {
        "row.controls",
        "row.parse",
    }
    stranger.view.set_state({"tab": "data"})
    assert stranger.view.tab == "importance"
