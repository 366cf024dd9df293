"""Shapley values by hand; ``js/views/game.tsx`` draws it."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from math import factorial
from numbers import Real
from types import MappingProxyType
from typing import Any, Self

import numpy as np
import traitlets

from whyglass.arrays import Floats
from whyglass.data.column import value_text
from whyglass.methods.context import Context
from whyglass.methods.shapley import games
from whyglass.models.watch import confirmed
from whyglass.widgets.core.base import BadValue, View, shared
from whyglass.widgets.core.params import Param
from whyglass.widgets.core.requests import background, interactive
from whyglass.widgets.core.specs import stored_spec

Coalition = frozenset[Any]
Value = Callable[[Coalition], float] | Mapping[Coalition, float]

LARGEST = 1e100
ORDERS_SHOWN = 6
JOINS_SHOWN = 32
OTHERS = "other columns"
# Nothing known, age, gender, both.
BOY = {
    "TreeSHAP": (
        [0.025, 1.05, 0.5, 2.0],
        "Knowing only his gender, average over the age split: a young male gets +2 and an older "
        "one −1, so gender alone pays 0.5. Age is worth 1.2625.",
    ),
    "tutorial": (
        [0.025, 1.05, 0.025, 2.0],
        "A popular tutorial stops at the age split when age is unknown, so gender alone pays "
        "0.025, as if nothing were known. Age is worth 1.5: the same formula, on another game.",
    ),
}


def _read_payoffs(view: ShapleyGame, param: Param) -> dict[Coalition, float]:
    numbers = [item.number(-LARGEST, LARGEST) for item in param.items(len(view._coalitions))]
    if len(numbers) < len(view._coalitions):
        raise ValueError("payoffs must have a number for every coalition.")
    return dict(zip(view._coalitions, numbers, strict=True))


class ShapleyGame(View):
    """A game whose payoffs can be edited, with its orders, weights and axioms.

    Parameters
    ----------
    players
        Up to 12 distinct names.
    value
        A function, or a mapping, from each frozenset of players (the empty one too) to a number.
    note
        A sentence to show above the game.

    Attributes
    ----------
    payoffs
        What each coalition earns, by frozenset. It follows the screen; assign the whole mapping.
    """

    payoffs = shared(traitlets.Any(), _read_payoffs, lambda _, payoffs: list(payoffs.values()))

    def __init__(self, players: Iterable[Hashable], value: Value, *, note: str = "") -> None:
        if isinstance(players, str):
            raise TypeError(f"players takes a list of names, such as [{players!r}].")
        # A set has no order that lasts from one run to the next.
        ordered = sorted(players, key=str) if isinstance(players, set | frozenset) else players
        self.players = tuple(ordered)
        games.require_players(len(self.players), "Group some of them.")
        if len(set(self.players)) < len(self.players):
            raise ValueError(f"Each player needs its own name, but they are {self.players}.")
        self._coalitions = [
            frozenset(player for k, player in enumerate(self.players) if number >> k & 1)
            for number in range(2 ** len(self.players))
        ]
        self.payoffs = value
        info = {
            "players": [str(player) for player in self.players],
            "orders": factorial(len(self.players)),
            "versions": [{"name": "", "payoffs": list(self.payoffs.values()), "note": note}],
        }
        super().__init__("game", info)

    @property
    def values(self) -> dict[Hashable, float]:
        """The Shapley value of each player, for the payoffs on screen."""
        return dict(zip(self.players, games.shapley_values(self._numbers).tolist(), strict=True))

    @classmethod
    def from_model(
        cls,
        model: Any,
        X: Any,
        row: Any,
        *,
        columns: Sequence[Hashable] | None = None,
        **options: Any,
    ) -> Self:
        """The game behind one row's SHAP values.

        Parameters
        ----------
        row
            A position in ``X`` or a one-row table.
        columns
            The players; by default every column. The rest play as one, ``"other columns"``, which
            makes another game than that of `Explainer.shap`.
        options
            ``background``, ``target``, ``scale`` and ``random_state``, as for `Explainer`.
        """
        context = Context(model, X, **options)
        table, own, output = context.table, context.row(row), context.output()
        names = table.names if columns is None else columns
        chosen = list(dict.fromkeys(map(table.position, names)))
        players = [table.names[j] for j in chosen] + [OTHERS] * (len(chosen) < table.width)
        games.require_players(len(players), "Name a few in `columns`; the rest then play as one.")
        player_of = np.full(table.width, len(chosen))
        player_of[chosen] = range(len(chosen))
        payoffs = confirmed(games.model_payoffs)(context, own, output, player_of)
        held = ", ".join(f"{table.names[j]} = {value_text(own.cell(j))}" for j in chosen)
        scale = "" if output.scale == "prediction" else f", on the {output.scale} scale,"
        note = (
            f"The row has {held}. A payoff is the average {output.name}{scale} when a coalition's "
            f"columns come from this row and the rest from {len(context.background):,} "
            "background rows."
        )
        return cls(players, _by_coalition(players, payoffs.tolist()), note=note)

    @classmethod
    def boy_in_tree(cls, version: str = "TreeSHAP") -> Self:
        """A boy in the tree "young? then male? +2 : +0.1; else -1", with branches averaged.

        ``version`` is ``"TreeSHAP"`` or ``"tutorial"``. They differ in what gender alone pays, and
        the view switches between them.
        """
        players = ["age", "gender"]
        payoffs, _ = BOY[Param(version, "version").choice(list(BOY))]
        game = cls(players, _by_coalition(players, payoffs))
        tree = "A boy, in the tree “young? then male? +2 : +0.1; else −1”. "
        versions = [
            {"name": name, "payoffs": own, "note": tree + why} for name, (own, why) in BOY.items()
        ]
        game._info = game._info | {"versions": versions}
        return game

    @interactive
    def solve(self, params: Param) -> dict[str, Any]:
        """All that the view shows, for some payoffs, one order and one player."""
        payoffs = np.array(list(_read_payoffs(self, params["payoffs"]).values()))
        count = len(self.players)
        number, player = params["order"].index(factorial(count)), params["player"].index(count)
        first = number - number % ORDERS_SHOWN
        orders = []
        for k in range(first, min(first + ORDERS_SHOWN, factorial(count))):
            order = games.nth_order(count, k)
            path, gains = games.arrivals(payoffs, order)
            orders.append({"number": k, "order": order, "path": list(path), "gains": list(gains)})
        joins = zip(*(part[:JOINS_SHOWN] for part in games.marginals(payoffs, player)), strict=True)
        solo = games.solo_game(payoffs)
        return {
            "values": list(games.shapley_values(payoffs)),
            "orders": orders,
            "current": orders[number - first],
            "player": player,
            "joins": [{"coalition": c, "gain": gain, "orders": n} for c, gain, n in joins],
            "ends": [payoffs[0], payoffs[-1]],
            "reach": [payoffs.min(), payoffs.max()],
            "twins": games.twins(payoffs),
            "dummies": games.dummies(payoffs),
            "parts": [games.shapley_values(part)[player] for part in (solo, payoffs - solo)],
        }

    @background
    def waterfall(self, params: Param) -> Any:
        return stored_spec("waterfall", "prediction", "value", len(self.players))

    @property
    def _numbers(self) -> Floats:
        return np.array(list(self.payoffs.values()))

    @traitlets.validate("payoffs")
    def _checked(self, proposal: Any) -> Mapping[Coalition, float]:
        value, payoffs = proposal["value"], {}
        if not (callable(value) or isinstance(value, Mapping)):
            raise BadValue("The payoffs must be a function of a frozenset, or a mapping from them.")
        for coalition in self._coalitions:
            payoff = value(coalition) if callable(value) else value.get(coalition)
            if not (isinstance(payoff, Real | np.bool_) and abs(float(payoff)) <= LARGEST):
                members = [player for player in self.players if player in coalition]
                raise BadValue(
                    f"The payoff of frozenset({members}) is {payoff!r}. Give a finite number for "
                    "every coalition, the empty one too."
                )
            payoffs[coalition] = float(payoff)
        return MappingProxyType(payoffs)


def _by_coalition(players: Sequence[Hashable], payoffs: Sequence[float]) -> Value:
    return lambda coalition: payoffs[sum(1 << players.index(player) for player in coalition)]
