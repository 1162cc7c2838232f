"""What is asked of the database for each rating. Building a statement costs more than running it,
so each is built once."""

from sqlalchemy import Text, bindparam, func, select

from otolith.tuning.crowd.database import candidates, ratings, tickets, turns

_medium, _visitor = bindparam("medium", type_=Text), bindparam("visitor", type_=Text)

TURNS = select(turns).where(turns.c.visitor == _visitor)
TURN = TURNS.where(turns.c.medium == _medium)
UNRATED_TICKET = (
    select(tickets.c.id, candidates.c.parameters)
    .select_from(tickets.join(candidates).outerjoin(ratings))
    .where(tickets.c.turn == bindparam("turn"), ratings.c.ticket.is_(None))
)
TICKET = (
    select(turns.c.medium, turns.c.ends, tickets.c.issued_at, ratings.c.rating)
    .select_from(tickets.join(turns).outerjoin(ratings))
    .where(tickets.c.id == bindparam("ticket"), turns.c.visitor == _visitor)
)
RATING_COUNT = select(func.coalesce(func.max(ratings.c.number), 0)).where(
    ratings.c.medium == _medium
)
NEWEST_GENERATION = select(func.max(candidates.c.generation)).where(candidates.c.medium == _medium)
LEAST_SHOWN = (
    select(candidates.c.id, candidates.c.parameters)
    .where(candidates.c.medium == _medium, candidates.c.generation == bindparam("generation"))
    .order_by(candidates.c.issued, candidates.c.place)
    .limit(1)
)
COUNT_A_SHOWING = (
    candidates.update()
    .where(candidates.c.id == bindparam("drawn"))
    .values(issued=candidates.c.issued + 1)
)
ADD_TICKET, ADD_RATING = tickets.insert(), ratings.insert()
