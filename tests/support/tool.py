"""What the tests of the command-line tool share."""
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "tests" / "data"
BUILD = Path(os.environ.get("OSSA_BUILD", ROOT / "build"))
SHARED = Path(os.environ.get("OSSA_SHARED", ROOT.parent / "shared"))
OSSA = BUILD / "ossa"
SKIPPED = 77

needs_shared = unittest.skipUnless(SHARED.is_dir(), "the folder of shared models is not there")


class ToolTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.scratch = Path(folder.name)

    def ossa(self, *arguments, status=0, **options):
        """Runs the tool in the scratch folder and checks its exit status."""
        done = subprocess.run([OSSA, *map(str, arguments)], cwd=self.scratch, timeout=300,
                              capture_output=True, text=True, **options)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def pose(self, file, *arguments):
        """The positions that `ossa pose` gives."""
        self.ossa("pose", file, *arguments, "-o", "pose.obj")
        return read_obj(self.scratch / "pose.obj")


def read_obj(path, kind="v"):
    rows = (line.split() for line in Path(path).read_text().splitlines())
    return [[float(word) for word in row[1:4]] for row in rows if row[:1] == [kind]]


def main():
    result = unittest.main(exit=False, verbosity=2).result
    if not result.wasSuccessful():
        sys.exit(1)
    sys.exit(SKIPPED if len(result.skipped) >= result.testsRun else 0)
