"""The combinators by name, and teams of the classics."""

from functools import partial

from arena.engine.registry import register
from arena.strategies import combinators, teams
from arena.strategies.declaring import AXELROD_LIBRARY, Family

family = Family("team")

for _combinator in (
    combinators.opening,
    combinators.forgiving,
    combinators.trembling,
    teams.mixture,
    teams.team,
):
    register(_combinator.__name__, family="constructor")(_combinator)

_MEMBERS = ("tft", "grim", "pavlov", "tit-for-two-tats", "soft-grudger")

for _vote, _summary in [
    ("majority", f"Plays the move that most of {', '.join(_MEMBERS[:-1])} and {_MEMBERS[-1]} propose."),
    ("minority", "Plays the move that fewer of majority-team's members propose."),
    ("best", "Follows whichever of majority-team's members would have earned most so far."),
    ("lottery", "Follows one of majority-team's members, drawn each turn."),
]:
    family.add(
        f"{_vote}-team",
        f"after the meta players of {AXELROD_LIBRARY}",
        _summary,
        partial(teams.team, _MEMBERS, _vote),
    )
