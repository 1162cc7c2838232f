"""Each medium's candidates, generation by generation."""

import sqlalchemy as sql

from otolith.inputs import Medium
from otolith.tuning.crowd import queries
from otolith.tuning.crowd.database import candidates, ratings, tickets, turns
from otolith.tuning.crowd.design import MEDIA, Design
from otolith.tuning.judgement import Candidate
from otolith.tuning.parameter import Values
from otolith.tuning.tuner import Tuner

RATED = ratings.join(tickets).join(turns).join(candidates)


class Populations:
    """Every method needs the database's lock. The tuners only mirror what it has committed."""

    def __init__(self, design: Design) -> None:
        self._design = design
        self._tuners: dict[Medium, Tuner] = {}

    def found(self, connection: sql.Connection) -> None:
        first = self._new_tuner(0).ask_many(self._design.generation_size)
        for medium in MEDIA:
            _insert(connection, medium, 0, first)

    def draw(self, connection: sql.Connection, medium: Medium) -> tuple[int, Values]:
        """The id and values of the newest generation's least shown candidate."""
        ours = {"medium": medium}
        newest = connection.scalar(queries.NEWEST_GENERATION, ours)
        due = count_ratings(connection, medium) // self._design.generation_size
        for generation in range((newest or 0) + 1, due + 1):
            self._breed(connection, medium, generation)
        drawn, values = connection.execute(queries.LEAST_SHOWN, ours | {"generation": due}).one()
        connection.execute(queries.COUNT_A_SHOWING, {"drawn": drawn})
        return drawn, values

    def _breed(self, connection: sql.Connection, medium: Medium, generation: int) -> None:
        size = self._design.generation_size
        tuner = self._tuners.get(medium)
        if tuner is None or len(tuner.judgements) >= generation * size:  # that try was rolled back
            # Another server's tuner must not repeat the chances that this one has taken.
            tuner = self._tuners[medium] = self._new_tuner(2 * generation + MEDIA.index(medium))
        unheard = ratings.c.number.between(len(tuner.judgements) + 1, generation * size)
        for values, rating, visitor in connection.execute(
            sql.select(candidates.c.parameters, ratings.c.rating, turns.c.visitor)
            .select_from(RATED)
            .where(ratings.c.medium == medium, unheard)
            .order_by(ratings.c.number)
        ).all():
            tuner.tell(values, rating, rater=visitor)
        _insert(connection, medium, generation, tuner.ask_many(size))

    def _new_tuner(self, offset: int) -> Tuner:
        return Tuner(self._design.parameters, self._design.method, self._design.seed ^ offset)


def count_ratings(connection: sql.Connection, medium: Medium) -> int:
    return int(connection.execute(queries.RATING_COUNT, {"medium": medium}).scalar_one())


def _insert(
    connection: sql.Connection, medium: Medium, generation: int, born: list[Candidate]
) -> None:
    rows = [{"place": place, "parameters": it.values} for place, it in enumerate(born)]
    connection.execute(candidates.insert().values(medium=medium, generation=generation), rows)
