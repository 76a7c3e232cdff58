"""Things that other runtimes were reported to get wrong: one small file each."""
import json
import math

from gltf_tool import GltfTest
from tool import DATA, main

# From a separate float64 reading of the specification: {case: {time: positions}}.
POSES = json.loads((DATA / "case-poses.json").read_text())

REPAIRS = {
    "vertex-without-weight": "meshes[0].primitives[0]: 3 vertices (first: vertex 11) had no weight",
    "weights-do-not-sum-to-one": "meshes[0].primitives[0]: 14 vertices (first: vertex 0) had "
                                 "weights that did not sum to one",
}

REFUSALS = {
    "accessor-past-its-buffer": "accessors[0]: 14 elements need 4264 bytes, but bufferViews[0]",
    "joint-index-out-of-range": "meshes[0].primitives[0].attributes.JOINTS_0: vertex 5 is weighted "
                                "to joint 9, but skins[0] has 3",
    "key-is-not-a-number": "animations[0].channels[1]: the value of key 1 is not a finite number",
    "missing-buffer-file": "buffers[0].uri: cannot read",
    "node-cycle": "nodes[2]: it is its own ancestor",
    "two-billion-vertices": "accessors[0].count: 2000000000 is past the limit",
}


class Cases(GltfTest):
    def test_each_case_has_the_right_positions(self):
        for file in sorted((DATA / "cases").glob("*.gltf")):
            for time, expected in POSES[file.stem].items():
                with self.subTest(file.stem, time=time):
                    axes = list(zip(*expected))
                    diagonal = math.dist(map(min, axes), map(max, axes))
                    self.assert_positions(self.pose(file, "--clip", 0, "--time", time), expected,
                                          2e-4 * diagonal)

    def test_only_repairs_are_warned_of(self):
        for file in sorted((DATA / "cases").glob("*.gltf")):
            with self.subTest(file.stem):
                warnings = json.loads(self.ossa("check", file, "--json").stdout)["warnings"]
                self.assertEqual(len(warnings), file.stem in REPAIRS)
                for warning in warnings:
                    self.assertIn(REPAIRS[file.stem], warning["message"])

    def test_each_bad_case_is_refused_by_its_place_and_writes_nothing(self):
        for file in sorted((DATA / "bad-cases").glob("*.gltf")):
            for command, output in (("pose", "out.obj"), ("convert", "out.glb")):
                with self.subTest(file.stem, command=command):
                    done = self.ossa(command, file, "-o", output, status=1)
                    self.assertIn(REFUSALS[file.stem], done.stderr)
                    self.assertEqual(list(self.scratch.iterdir()), [])


if __name__ == "__main__":
    main()
