"""Poses of the shared cases and models against their reference in double precision."""
import subprocess
import sys
import unittest

from tool import OSSA, SHARED, main, needs_shared


@needs_shared
class Reference(unittest.TestCase):
    def check(self, *flags):
        done = subprocess.run([sys.executable, SHARED / "tools/check_poses.py", OSSA,
                               SHARED / "cases", SHARED / "models", *flags],
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_through_baked_files(self):
        self.check("--baked")


if __name__ == "__main__":
    main()
