from contextlib import ExitStack

import pytest

from tests.tuning.studio.visit import Visit, cubes


@pytest.fixture
def visit(tmp_path):
    with ExitStack() as stack:
        yield lambda tunable=None, **options: Visit(stack, tmp_path, tunable or cubes(), **options)
