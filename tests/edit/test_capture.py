"""Real capture, judged by a reading that owes nothing to ossa."""
import subprocess
import sys

from tool import OSSA, SHARED, ToolTest, main, needs_shared

ACCAD = SHARED / "models" / "accad"
sys.path.append(str(SHARED / "tools"))


@needs_shared
class Capture(ToolTest):
    def test_each_step_on_a_raw_take(self):
        done = subprocess.run([sys.executable, "-B", SHARED / "tools" / "check_clips.py", OSSA,
                               SHARED / "models", "edit"], capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_a_raw_take_mirrors_though_its_zero_pose_is_a_heap(self):
        from check_motion import Motion
        take = ACCAD / "Male1_C11_RunTurnLeft90.bvh"
        self.ossa("convert", take, "-o", "take.glb")
        self.assertEqual(self.ossa("edit", take, "--mirror", "-o", "mirrored.glb").stderr, "")
        before, after = (Motion(self.scratch / name, 0) for name in ("take.glb", "mirrored.glb"))
        for part, places in before.at.items():
            self.assertLess(abs(after.at[part][:, ::-1] * [-1, 1, 1] - places).max(), 4, part)  # cm


if __name__ == "__main__":
    main()
