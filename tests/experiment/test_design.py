from collections import Counter
from itertools import pairwise

import pytest

import otolith as ot
from otolith.experiment import SSQ, VRSQ, latin_square, read_trials


@pytest.mark.parametrize("count", range(2, 8))
def test_a_latin_square_balances_places_and_neighbours(count):
    orders = latin_square(range(count))
    places = Counter(it for order in orders for it in enumerate(order))
    pairs = Counter(it for order in orders for it in pairwise(order))
    assert (len(places), len(pairs)) == (count**2, count * (count - 1))
    assert len({*places.values(), *pairs.values()}) == 1


def test_the_sickness_scales_give_the_published_scores():
    assert list(SSQ.score([1] * 16).values())[16:] == [66.78, 53.06, 97.44, 78.54]
    assert SSQ.score([0] * 7 + [1] + [0] * 8)["disorientation_score"] == 13.92
    assert list(VRSQ.score([3] * 4 + [0] * 5).values())[9:] == [100, 0, 50]
    with pytest.raises(ValueError, match="from 0 to 3"):
        SSQ.score([4] * 16)


@pytest.mark.parametrize(
    "text",
    [
        'size,word,lit\n1.5,"a, b",true\n2,007,\n',
        "\ufeffPlan;;\r\n;;\r\nsize;word;lit;\r\n1,5;a, b;WAHR;\r\n;;\r\n2,00;007\r\n",
        'size,word,lit\n----,---,:---:\n1.5,"a, b",true\n2,007,\n',
        "size\tword\tlit\n1.50\ta, b\tTRUE\n2\t007\t",
        "```csv\nsize;word;lit\n\uff11,5;a, b;true\n2;007\n```\n",
    ],
)
def test_a_table_gives_one_design_however_it_was_saved(tmp_path, text):
    (path := tmp_path / "plan.csv").write_bytes(text.encode())
    assert read_trials(path) == [
        {"size": 1.5, "word": "a, b", "lit": True},
        {"size": 2, "word": "007", "lit": None},
    ]


def test_a_design_in_signs_keeps_its_row_of_minuses(tmp_path):
    (path := tmp_path / "plan.csv").write_text("a,b\n-,-\n+,-\n")
    assert read_trials(path) == [{"a": "-", "b": "-"}, {"a": "+", "b": "-"}]


@pytest.mark.parametrize(
    "text",
    [
        *('a,b\n"1,500",2', "a;b\n1.500;0,5", "a,b\n1,2,3", "a,b\n#N/A,1"),
        *("a,b\n,cm\nx,1", "a,b\n,cm\nx,1\ny,", "a,b\n-,-\nx,1", "a,b\n\u2013,\nx,y"),
    ],
)
def test_a_doubtful_row_is_refused_by_its_line(tmp_path, text):
    (path := tmp_path / "plan.csv").write_text(text, "utf-8")
    with pytest.raises(ot.FileError, match="line 2"):
        read_trials(path)
