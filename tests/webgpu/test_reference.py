"""`ossa pose --backend webgpu` on the shared cases, against their reference in double precision."""
import subprocess
import sys
import unittest

from tool import OSSA, SHARED, main, needs_shared


@needs_shared
class Reference(unittest.TestCase):
    def test_the_cases(self):
        command = [sys.executable, SHARED / "tools/check_poses.py", OSSA, SHARED / "cases"]
        done = subprocess.run([*command, "--backend", "webgpu"], capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)


if __name__ == "__main__":
    main()
