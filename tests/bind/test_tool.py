"""ossa bind, on the demo character and on other people's models."""
import json
import os
import pty
import struct
import subprocess
import sys
import unittest

import numpy as np

import makehuman
from tool import OSSA, ROOT, SHARED, ToolTest, main, needs_shared

MODELS = SHARED / "models"
COMPONENTS = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4}


class Bound:
    """The first primitive of a .glb file, with its weights by joint name."""

    def __init__(self, path):
        raw = path.read_bytes()
        size = struct.unpack_from("<I", raw, 12)[0]
        self.doc, self.data = json.loads(raw[20:20 + size]), raw[28 + size:]
        primitive = self.doc["meshes"][0]["primitives"][0]
        attributes = primitive["attributes"]
        self.positions = self.read(attributes["POSITION"])
        self.triangles = self.read(primitive["indices"]).reshape(-1, 3)
        self.joints = [self.doc["nodes"][n]["name"] for n in self.doc["skins"][0]["joints"]]
        self.table = np.zeros((len(self.positions), len(self.joints)))
        for name in (name for name in attributes if name.startswith("JOINTS_")):
            rows = np.arange(len(self.table))[:, None]
            np.add.at(self.table, (rows, self.read(attributes[name])),
                      self.read(attributes[name.replace("JOINTS", "WEIGHTS")]))

    def read(self, index):
        accessor = self.doc["accessors"][index]
        view = self.doc["bufferViews"][accessor["bufferView"]]
        kind, width = np.dtype(COMPONENTS[accessor["componentType"]]), WIDTHS[accessor["type"]]
        return np.ndarray((accessor["count"], width), kind, self.data,
                          view.get("byteOffset", 0) + accessor.get("byteOffset", 0),
                          (view.get("byteStride", kind.itemsize * width), kind.itemsize))

    def weights(self, joint):
        return self.table[:, self.joints.index(joint)]


class Bind(ToolTest):
    def setUp(self):
        super().setUp()
        self.ossa("demo", "-o", "demo.glb")
        self.demo = Bound(self.scratch / "demo.glb")

    def bind(self, file, *arguments):
        self.ossa("bind", file, *arguments, "-o", "bound.glb")
        bound = Bound(self.scratch / "bound.glb")
        np.testing.assert_allclose(bound.table.sum(1), 1, atol=1e-6)
        return bound

    def test_only_the_weights_change(self):
        bound = self.bind("demo.glb")
        self.assertEqual(bound.joints, self.demo.joints)
        np.testing.assert_array_equal(bound.positions, self.demo.positions)
        before, after = (json.loads(self.ossa("info", name, "--json").stdout)["clips"]
                         for name in ("demo.glb", "bound.glb"))
        self.assertEqual([c["name"] for c in after], [c["name"] for c in before])
        self.assertEqual(bound.doc["materials"], self.demo.doc["materials"])
        self.assertEqual(len(bound.doc["meshes"][0]["primitives"][0]["targets"]), 2)
        self.assertLess(np.abs(bound.table - self.demo.table).sum(1).mean(), 0.35)
        self.assertEqual(bound.weights("root").max(), 0)

    def test_old_weights_are_not_looked_at(self):
        fresh = self.bind("demo.glb").table
        self.assertEqual(self.bind("demo.glb", "--joints", "head").weights("head").min(), 1)
        np.testing.assert_array_equal(self.bind("bound.glb").table, fresh)

    def test_methods_and_influences(self):
        for arguments, most in ((["--method", "nearest"], 1), (["--influences", 2], 2),
                                (["--method", "voxel", "--voxels", 40, "--influences", 3], 3),
                                (["--influences", 6, "--smoothing", 0.2, "--symmetry", "x"], 6)):
            with self.subTest(arguments):
                self.assertEqual((self.bind("demo.glb", *arguments).table > 0).sum(1).max(), most)

    def test_locking_a_joint_keeps_its_vertices(self):
        bound = self.bind("demo.glb", "--lock", "chest", "--method", "nearest")
        locked = self.demo.table.argmax(1) == self.demo.joints.index("chest")
        np.testing.assert_allclose(bound.table[locked], self.demo.table[locked], atol=1e-6)
        self.assertGreater((bound.table[~locked].max(1) == 1).mean(), 0.99)

    def test_a_bare_mesh_takes_a_skeleton_or_a_body(self):
        self.ossa("pose", "demo.glb", "-o", "bare.obj")
        walking = np.array(self.pose("demo.glb", "--clip", "walk", "--time", 0.3))
        for option, tolerance in (("--skeleton", 0.01), ("--transfer", 0.001)):
            bound = self.bind("bare.obj", option, "demo.glb")
            posed = np.array(self.pose("bound.glb", "--clip", "walk", "--time", 0.3))
            gaps = posed[bound.triangles] - walking[self.demo.triangles]
            self.assertLess(np.linalg.norm(gaps, axis=2).mean(), tolerance)

    @unittest.skipUnless((ROOT / "node_modules").is_dir(), "npm install has not been run")
    def test_the_khronos_validator_accepts_the_output(self):
        self.ossa("pose", "demo.glb", "-o", "bare.obj")
        self.bind("bare.obj", "--skeleton", "demo.glb", "--influences", 6)
        errors = subprocess.check_output(
            ["node", ROOT / "tests/support/judge.js", "validate", self.scratch / "bound.glb"])
        self.assertEqual(json.loads(errors), [[]])

    def test_a_terminal_gets_a_progress_bar(self):
        self.assertNotIn("%", self.ossa("bind", "demo.glb", "-o", "bound.glb").stderr)
        reader, terminal = pty.openpty()
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, terminal)
        subprocess.run([OSSA, "bind", "demo.glb", "--method", "nearest", "-o", "bound.glb"],
                       cwd=self.scratch, stderr=terminal, check=True)
        self.assertIn(b"binding [", os.read(reader, 4096))

    def test_mistakes_are_named_and_write_nothing(self):
        self.ossa("pose", "demo.glb", "-o", "bare.obj")
        for arguments, status, message in (
                (["demo.glb", "--joints", "head,hed"], 1, 'no joint named "hed"'),
                (["demo.glb", "--lock", "cape"], 1, '"cape"'),
                (["bare.obj"], 1, "give a skeleton"),
                (["demo.glb", "--transfer", "bare.obj"], 1, "no skinned mesh"),
                (["demo.glb", "--skeleton", "gone.glb"], 1, "gone.glb"),
                (["demo.glb", "--influences", 0], 2, "from 1 to 32"),
                (["demo.glb", "--transfer", "demo.glb", "--joints", "head"], 2, "cannot go with")):
            with self.subTest(arguments):
                done = self.ossa("bind", *arguments, "-o", "out.glb", status=status)
                self.assertIn(message, done.stderr)
                self.assertFalse((self.scratch / "out.glb").exists())

    @needs_shared
    def test_weights_are_nearer_to_the_artists_than_blenders(self):
        subprocess.check_call([sys.executable, SHARED / "tools/check_weights.py", OSSA, MODELS])

    @needs_shared
    def test_the_makehuman_body_walks(self):
        makehuman.write_skeleton(MODELS / "makehuman/base/base.obj", self.scratch / "fitted.gltf")
        body = self.bind(MODELS / "derived/makehuman_body/makehuman_body_subdiv1.glb",
                         "--skeleton", "fitted.gltf")
        x, y, _ = body.positions.T
        self.assertEqual(body.weights("left_upper_leg")[(x < 0) & (y < -0.15)].max(), 0)
        self.assertLess(body.weights("left_upper_arm")[(x < 0.16) & (y < 0.3)].max(), 0.01)
        self.ossa("retarget", "demo.glb", "--clip", "walk", "--onto", "bound.glb", "-o", "walk.glb")

        def lengths(points):
            corners = points[body.triangles]
            return np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2)

        for time in (0, 0.25):  # a tear or a spike would make some edge much longer
            walking = np.array(self.pose("walk.glb", "--clip", "walk", "--time", time))
            self.assertLess((lengths(walking) - lengths(body.positions)).max(), 0.01)


if __name__ == "__main__":
    main()
