import subprocess
import sys
from pathlib import Path

SCRIPT = """
import sys
from numba.core import event
import otolith as ot
sys.path.insert(0, {benchmarks!r})
from first_use import CASES

class Worn(ot.Headless):
    personal = True

app = ot.App()
with app.start(Worn(render=False)), event.install_recorder("numba:compiler_lock") as loaded:
    before = set(sys.modules)
    for name, use in CASES.items():
        if "," not in name:  # the others read a file, or are known to be slow
            use(app, None)
            for _ in range(3):
                app.step()
    print(len(loaded.buffer), *sorted(set(sys.modules) - before))
"""


def test_with_a_person_present_no_first_use_imports_a_module_or_loads_a_kernel():
    script = SCRIPT.format(benchmarks=str(Path(__file__).parents[2] / "benchmarks"))
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout.split() == ["0"], result.stderr
