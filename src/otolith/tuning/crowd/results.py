"""What a study has found so far."""

import csv
import io

import msgspec
import numpy as np
import sqlalchemy as sql

from otolith.inputs import Medium
from otolith.recording import inert
from otolith.tuning.crowd.database import candidates, ratings, turns
from otolith.tuning.crowd.design import MEDIA, Design
from otolith.tuning.crowd.populations import RATED
from otolith.tuning.parameter import Array, Space, Values
from otolith.tuning.tuner import Tuner


class Rating(msgspec.Struct, frozen=True):
    """`generation` is the candidate's. It and the `rater` count from 1."""

    medium: Medium
    generation: int
    candidate: int
    rater: int
    rating: int
    seconds: float
    values: Values


class Results(msgspec.Struct, frozen=True):
    design: Design
    generations: dict[Medium, list[list[Values]]]
    ratings: list[Rating]

    def points(self, medium: Medium) -> Array:
        """By generation, candidate and parameter, with each range scaled to run from 0 to 1."""
        space = Space(self.design.parameters)
        return np.array([[space.point(it) for it in each] for each in self.generations[medium]])

    def distances(self) -> dict[str, Array]:
        """Between the two media's mean `points`, for each generation that both have reached."""
        vr, flat = (self.points(it).mean(axis=1) for it in MEDIA)
        apart = np.abs(vr[: len(flat)] - flat[: len(vr)])
        return {"Euclidean": np.linalg.norm(apart, axis=1), "Manhattan": apart.sum(axis=1)}

    def tuner(self, medium: Medium) -> Tuner:
        """A Bayesian tuner that knows a medium's ratings, whichever method gathered them."""
        tuner = Tuner(self.design.parameters, seed=self.design.seed)
        for it in self.ratings:
            if it.medium == medium:
                tuner.tell(it.values, it.rating, rater=it.rater)
        return tuner

    def csv(self) -> bytes:
        """A row for each rating. Excel needs the byte-order mark to read UTF-8."""
        facts, names = Rating.__struct_fields__[:-1], [it.name for it in self.design.parameters]
        writer = csv.writer(text := io.StringIO())
        writer.writerow(
            [*facts, *(f"parameter {it}" if it in facts else inert(it) for it in names)]
        )
        for it in self.ratings:
            writer.writerow([*msgspec.structs.astuple(it)[:-1], *map(it.values.get, names)])
        return text.getvalue().encode("utf-8-sig")


def read_results(connection: sql.Connection, design: Design) -> Results:
    """The ratings are read first, so that all their candidates are among those read next."""
    rated = connection.execute(
        sql.select(candidates.c.id, turns.c.visitor, ratings.c.rating, ratings.c.seconds)
        .select_from(RATED)
        .order_by(ratings.c.medium.desc(), ratings.c.number)
    ).all()
    born = {it.id: it for it in connection.execute(candidates.select().order_by(candidates.c.id))}
    generations: dict[Medium, list[list[Values]]] = {medium: [] for medium in MEDIA}
    for it in born.values():
        if it.generation == len(generations[it.medium]):
            generations[it.medium].append([])
        generations[it.medium][it.generation].append(it.parameters)
    # By arrival, so that a rater's number is the same in every download.
    arrivals = dict.fromkeys(connection.scalars(sql.select(turns.c.visitor).order_by(turns.c.id)))
    raters = {visitor: number for number, visitor in enumerate(arrivals, 1)}
    rows = []
    for candidate, visitor, rating, seconds in rated:
        it, rater = born[candidate], raters[visitor]
        rows.append(
            Rating(it.medium, it.generation + 1, it.id, rater, rating, seconds, it.parameters)
        )
    return Results(design, generations, rows)
