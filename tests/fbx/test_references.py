"""Other programs' files, against the poses that those programs exported."""
import subprocess
import sys

import numpy as np
from tool import OSSA, SHARED, ToolTest, main, needs_shared


@needs_shared
class References(ToolTest):
    def test_poses_match_unless_a_warning_says_why(self):
        run = subprocess.run([sys.executable, "-B", SHARED / "tools/check_references.py", OSSA,
                              SHARED / "fbx"], capture_output=True, text=True, check=False)
        self.assertIn("# all:", run.stdout, run.stderr)
        for line in run.stdout.splitlines():
            self.assertRegex(line, "^#|^warned.*a blend of linear and dual-quaternion")

    def test_arnaud_walks_alike_from_fbx_and_collada(self):
        folder = SHARED / "models/proanimationbank"
        poses = np.array([[self.pose(folder / "arnaud.fbx", "--clips", folder / clips,
                                     "--clip", "walk", "--time", time) for time in (0.2, 0.85)]
                          for clips in ("walk.fbx", "walk.dae")])
        self.assertLess(np.abs(poses[0] - poses[1]).max(), 0.005)
        strides = []
        for pose in poses[0]:
            self.assertAlmostEqual(pose[:, 1].min(), 0, delta=0.03)
            self.assertAlmostEqual(pose[:, 1].max(), 1.78, delta=0.05)
            feet = pose[pose[:, 1] < 0.2]
            left = feet[:, 0] > feet[:, 0].mean()
            strides.append(feet[~left, 2].mean() - feet[left, 2].mean())
        self.assertGreater(strides[0], 0.3)
        self.assertLess(strides[1], -0.3)


if __name__ == "__main__":
    main()
