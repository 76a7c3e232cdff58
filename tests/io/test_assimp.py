"""FBX, COLLADA, OBJ and the older formats, through the tool."""
import json
import shutil
import subprocess
import unittest
from pathlib import Path

import numpy as np
from tool import DATA, ROOT, SHARED, ToolTest, main, needs_shared, read_obj

FORMATS = DATA / "formats"
MODELS = SHARED / "models"
TEST_MODELS = Path("/usr/share/assimp/models")
INCH = 0.0254

needs_validator = unittest.skipUnless(
    shutil.which("node") and (ROOT / "node_modules").is_dir(), "npm install has not been run")


class WrittenByHand(ToolTest):
    def check_pose(self, file, arguments, expected):
        np.testing.assert_allclose(self.pose(file, *arguments), expected, atol=2e-4)

    def warnings(self, name, old, new):
        text = (FORMATS / name).read_text()
        self.assertIn(old, text)
        (self.scratch / name).write_text(text.replace(old, new, 1))
        return self.ossa("check", name).stderr

    def test_fbx_in_metres_with_y_up(self):
        expected = np.array([[0, 0, 0], [0, 10, -20], [5, 0, 0]]) * INCH
        self.check_pose(FORMATS / "rig.fbx", [], expected)

    def test_fbx_pivots_five_influences_and_shapes(self):
        # The pre-rotation makes the arm's X the file's Y: it turns about that, through (0, 5, 10).
        # That takes (0, 0, 0) to (-10, 0, 10), of which a fifth counts, and leaves (0, 20, 10).
        expected = np.array([[-2, 2, 0], [0, 10, -20], [5, 4, 0]]) * INCH
        self.check_pose(FORMATS / "rig.fbx", ["--clip", "raise", "--time", 1], expected)
        self.assertIn("up to 5 influences", self.ossa("info", FORMATS / "rig.fbx").stdout)

    def test_fbx_features_that_assimp_misreads_are_named(self):
        active = 'P: "RotationActive", "bool", "", "",1'
        layer = 'AnimationLayer: 31, "AnimLayer::base", "" {\n\t}'
        plain = self.ossa("check", FORMATS / "rig.fbx").stderr
        self.assertIn("cubic or stepped", plain)
        for old, new, feature in [
                (active, "", "RotationActive"),
                (active, 'P: "RotationOrder", "enum", "", "",4', "RotationOrder"),
                ("DeformPercent: 0", "DeformPercent: 30", "DeformPercent"),
                ("Version: 101", 'SkinningType: "DualQuaternion"', "dual-quaternion"),
                (layer, layer + "\n" + layer.replace("31", "41"), "layers")]:
            self.assertNotIn(feature, plain)
            self.assertIn(feature, self.warnings("rig.fbx", old, new))

    def test_collada_in_metres_with_y_up_from_time_zero(self):
        self.check_pose(FORMATS / "slide.dae", ["--clip", "slide", "--time", 0.5],
                        [[0, 1, 0], [1, 1, 0], [0, 4, -2]])
        self.assertEqual(self.ossa("check", FORMATS / "slide.dae").stderr, "")
        self.assertIn("BEZIER", self.warnings("slide.dae", "LINEAR LINEAR", "BEZIER BEZIER"))

    def test_obj_takes_its_scale_and_survives_missing_materials(self):
        (self.scratch / "quad.obj").write_text(
            "mtllib lost.mtl\r\nv 0 0 0\r\nv 2 0 0\r\nv 2 4 0\r\nv 0 4 0\r\nf 1 2 3 4\r\n")
        self.check_pose("quad.obj", ["--scale", 0.5], [[0, 0, 0], [1, 0, 0], [1, 2, 0], [0, 2, 0]])
        self.assertIn("lost.mtl", self.ossa("check", "quad.obj").stderr)

    def test_damaged_files_are_refused(self):
        for name in ("rig.fbx", "slide.dae"):
            (self.scratch / name).write_text((FORMATS / name).read_text()[:900])
            self.assertIn("assimp cannot read", self.ossa("check", name, status=1).stderr)


def furthest_from(points, others):
    return np.linalg.norm(points[:, None] - others[None], axis=2).min(axis=1).max()


@needs_shared
class OtherPeoplesModels(ToolTest):
    def test_fbx_poses_match_the_exporters_own(self):
        for name, pose, clip, frame, unit in [
                ("blender_279_sausage", "base_0", "Skeleton|Base", 0, 1),
                ("blender_279_sausage", "spin_15", "Skeleton|Spin", 15, 1),
                ("blender_279_sausage", "wiggle_20", "Skeleton|Wiggle", 20, 1),
                ("maya_kenney_character", "4", 0, 4, 0.01),
                ("maya_kenney_character", "9", 0, 9, 0.01)]:
            with self.subTest(f"{name}_{pose}"):
                file = next((MODELS / "ufbx" / name).glob("*.fbx"))
                expected = np.array(read_obj(file.with_name(f"{name}_{pose}.obj"))) * unit
                actual = np.array(self.pose(file, "--clip", clip, "--time", frame / 24))
                error = max(furthest_from(actual, expected), furthest_from(expected, actual))
                self.assertLess(error, 1e-4 * np.linalg.norm(np.ptp(expected, axis=0)))

    def test_masked_shape_keys_are_named(self):
        for name, masked in (("blender440_shape_weight_anim", True),
                             ("blender_293_barbarian", False)):
            said = self.ossa("check", next((MODELS / "ufbx" / name).glob("*.fbx"))).stderr
            self.assertEqual("FullWeights" in said, masked)

    def test_arnaud_walks_alike_from_fbx_and_collada(self):
        folder = MODELS / "proanimationbank"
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


@needs_validator
class ValidOutput(ToolTest):
    def check_conversions(self, files):
        self.assertTrue(files)
        written = [self.scratch / f"{n}.glb" for n in range(len(files))]
        for file, glb in zip(files, written):
            self.ossa("convert", file, "-o", glb)
        verdicts = subprocess.run(["node", ROOT / "tests/support/judge.js", "validate", *written],
                                  check=True, capture_output=True).stdout
        for file, errors in zip(files, json.loads(verdicts)):
            self.assertEqual(errors, [], file)

    def test_own_files(self):
        self.check_conversions(sorted(FORMATS.iterdir()))

    @needs_shared
    def test_shared_models(self):
        self.check_conversions([file for kind in ("fbx", "dae", "obj")
                                for file in MODELS.rglob(f"*.{kind}")])

    @unittest.skipUnless(TEST_MODELS.is_dir(), "assimp-testmodels is not installed")
    def test_assimps_skinned_models(self):
        patterns = ["BVH/*.bvh", "FBX/huesitos.fbx", "FBX/animation_with_skeleton.fbx", "X/*.[xX]",
                    "SMD/*.smd", "MD5/*.md5mesh", "MDL/MDL (HL1)/man.mdl", "CSM/*.csm",
                    "Collada/box_nested_animation.dae", "Collada/human.zae"]
        self.check_conversions([file for pattern in patterns for file in TEST_MODELS.glob(pattern)])


if __name__ == "__main__":
    main()
