"""Sources whose rest pose says little, and contacts on other people's models."""
import json
import math
import sys

import gltf_builder
from tool import DATA, OSSA, SHARED, ToolTest, main, needs_shared

CAPTURE = DATA / "capture"
MODELS = SHARED / "models"
MANNEQUINY = MODELS / "godot/mannequiny/mannequiny.glb"
sys.path.insert(0, str(SHARED / "tools"))


class TinyTakes(ToolTest):
    """Each walks 1 m forward in a second, and raises its left arm by 60 degrees."""

    def setUp(self):
        super().setUp()
        hero = json.loads((CAPTURE / "hero.vrm").read_text())
        marks = gltf_builder.Document(**{key: hero[key] for key in ("nodes", "extensions")})
        marks.mesh([[0, 0, 0]] * 3)
        for name in ("Hips", "LeftArm", "LeftForeArm"):
            next(node for node in marks["nodes"] if node["name"] == name)["mesh"] = 0
        (self.scratch / "hero.gltf").write_text(marks.text())

    def retarget(self, take, *flags):
        said = self.ossa("retarget", CAPTURE / take, "--onto", "hero.gltf", *flags, "-o", "out.glb")
        self.assertEqual(said.stderr, "")
        hips, shoulder, elbow = self.pose("out.glb", "--clip", 0, "--time", 1)[::3]
        return said.stdout, hips, [(b - a) / 0.3 for a, b in zip(shoulder, elbow)]

    def test_need_no_options(self):
        for take, found, travel in [("z-up.bvh", r"up axis +\+Z, from its motion", 1),
                                    ("rest-lies.bvh", r"(?s)axis +\+Y.*so centimetres", 1),
                                    ("bvh-zero-offsets.bvh", "pose +from its motion", 0.9 / 0.88)]:
            with self.subTest(take):
                said, hips, arm = self.retarget(take)
                self.assertRegex(said, found)
                self.assertLess(math.dist(hips, (0, 1, travel)), 2e-3)
                self.assertLess(math.dist(arm, (0.5, 0.866, 0)), 2e-3)

    def test_flags_override_what_is_found(self):
        said, hips, _ = self.retarget("z-up.bvh", "--facing", 90, "--floor", -0.5)
        self.assertRegex(said, "floor +at -0.5, as given")
        self.assertLess(math.dist(hips, (-1, 1.5, 0)), 2e-3)
        said, hips, _ = self.retarget("z-up.bvh", "--up", "-y", "--free-feet")
        self.assertRegex(said, "up axis +-Y, as given")
        self.assertGreater(hips[1], 0.9)  # it now travels upward from the floor


@needs_shared
class OtherPeoplesModels(ToolTest):
    def test_capture_whose_zero_pose_is_no_posture(self):
        import check_clips
        for name, figure, limit in check_clips.retarget(
                OSSA, MODELS / "accad/Male1_C11_RunTurnLeft90.bvh", MANNEQUINY):
            self.assertLessEqual(figure, limit, name)

    def test_a_character_follows_itself(self):
        knight, clip = MODELS / "kaykit/Knight/Knight.glb", "Sit_Floor_Idle"
        expected = self.pose(knight, "--clip", clip, "--time", 1)
        for flags in ([], ["--up", "y"]):  # which keeps it from copying the keys
            self.ossa("retarget", knight, "--clip", clip, "--onto", knight, *flags, "-o", "out.glb")
            posed = self.pose("out.glb", "--clip", clip + ".2", "--time", 1)
            self.assertLess(max(map(math.dist, posed, expected)), 3e-4)

    def test_hands_rest_on_the_thighs(self):
        import numpy as np
        library = next(MODELS.glob("quaternius/*/*.gltf"))
        clip = "Sitting_Idle_Loop"
        self.ossa("retarget", library, "--clip", clip, "--onto", MANNEQUINY, "-o", "out.glb")
        rest = np.array(self.pose("out.glb"))
        posed = np.array(self.pose("out.glb", "--clip", clip, "--time", 0.5))
        thighs = posed[(rest[:, 1] > 0.5) & (rest[:, 1] < 0.9)]
        for side in (1, -1):
            hand = posed[side * rest[:, 0] > (side * rest[:, 0]).max() - 0.17]
            across = np.linalg.norm((hand[:, None] - thighs)[..., [0, 2]], axis=2)
            heights = np.where(across < 0.02, (hand[:, None] - thighs)[..., 1], 1)
            self.assertAlmostEqual(heights.min(), 0, delta=0.02)


if __name__ == "__main__":
    main()
