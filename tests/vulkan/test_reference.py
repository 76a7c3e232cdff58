"""`ossa pose --backend vulkan` on some shared cases, against a reference in double precision."""
import subprocess
import sys
import unittest

from tool import OSSA, SHARED, main, needs_shared

# Each run of the tool compiles the kernels anew, which takes a software driver a second.
CASES = ["eight-influences", "morph-without-buffer-view", "prop-under-a-joint",
         "three-hundred-joints", "two-skins-share-joints"]


@needs_shared
class Reference(unittest.TestCase):
    def test_the_cases(self):
        files = [SHARED / f"cases/{name}.gltf" for name in CASES]
        command = [sys.executable, SHARED / "tools/check_poses.py", OSSA, *files]
        done = subprocess.run([*command, "--backend", "vulkan"], capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)


if __name__ == "__main__":
    main()
