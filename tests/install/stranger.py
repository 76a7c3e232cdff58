"""What the tests that use ossa from outside its checkout share."""
import math
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from tool import DATA, ROOT

# Some vertices of the case at half a second, from a reference in double precision.
CASE = DATA / "cases" / "joints-listed-child-first.gltf"
EXPECTED = {0: (-0.2, 0, -0.1), 5: (0.1839231, 0.7337487, 0.1080385),
            12: (-0.7802078, 1.754285, 0.1901039)}


def run(*command, cwd=None, **environment):
    """Returns what the command printed, which must succeed."""
    done = subprocess.run([*map(str, command)], cwd=cwd, capture_output=True, text=True,
                          env={**os.environ, **{k: str(v) for k, v in environment.items()}})
    if done.returncode != 0:
        raise AssertionError(f"{command} failed:\n{done.stdout[-3000:]}{done.stderr}")
    return done.stdout


class StrangerTest(unittest.TestCase):
    """Works in a folder of its own, with copies of the consumer project and of the case."""

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.home = Path(folder.name)
        cls.consumer = shutil.copytree(ROOT / "tests/install/consumer", cls.home / "consumer")
        cls.case = shutil.copy(CASE, cls.home)

    def build_consumer(self, *options):
        run("cmake", "-S", self.consumer, "-B", self.home / "build", "-G", "Ninja", *options)
        run("cmake", "--build", self.home / "build")
        return self.home / "build"

    def assert_posed(self, positions):
        self.assertEqual(len(positions), 14)
        for index, expected in EXPECTED.items():
            self.assertLess(math.dist(positions[index], expected), 1e-3)

    def assert_prints_pose(self, *command, **environment):
        rows = map(str.split, run(*command, cwd=self.home, **environment).splitlines())
        self.assert_posed({int(row[0]): [*map(float, row[1:])] for row in rows})
