"""VRM's extensions: reading them, and writing them from a baked file."""
import math
import struct

from gltf_builder import read, triangle, values
from gltf_tool import GltfTest, needs_judges
from tool import DATA, main

FILES = DATA / "gltf"
EXTENDED = "VRMC_springBone_extended_collider"


def constrained(**constraint):
    return {"extensions": {"VRMC_node_constraint": {"specVersion": "1.0",
                                                    "constraint": constraint}}}


def hair():
    document = triangle(children=[1])
    document["nodes"] += [{"translation": [0, -1, 0], "children": [2]}, {"translation": [0, -2, 0]},
                          constrained(aim={"source": 2, "aimAxis": "NegativeY", "weight": 0.25})]
    far = {"sphere": {"offset": [0, -10000, 0]}}
    shapes = [{"sphere": {"radius": 3, "inside": True}}, {"plane": {"normal": [0, 1, 0]}},
              {"capsule": {"offset": [1, 0, 0], "radius": 4, "tail": [0, 0, 1], "inside": True}}]
    colliders = [{"node": 3, "shape": {"sphere": {"radius": 0.5}}}] + [
        {"node": 3, "shape": far, "extensions": {EXTENDED: {"specVersion": "1.0", "shape": shape}}}
        for shape in shapes]
    joints = [{"node": 0, "hitRadius": 0.125, "stiffness": 2, "dragForce": 0.25},
              {"node": 1, "gravityPower": 3, "gravityDir": [1, 0, 0]}, {"node": 2}]
    document["extensionsUsed"] = ["VRMC_springBone", EXTENDED, "VRMC_node_constraint"]
    document["extensions"] = {"VRMC_springBone": {
        "specVersion": "1.0", "colliders": colliders,
        "colliderGroups": [{"colliders": [0, 1, 2, 3]}],
        "springs": [{"joints": joints, "center": 3, "colliderGroups": [0]}]}}
    return document


def attachments(path):
    """A baked file's attachments, by tag and version. Offsets count from their section."""
    data = path.read_bytes()
    section = data[struct.unpack_from("<3I", data, data.index(b"ATCH"))[2]:]
    first, count = struct.unpack_from("<2I", section)
    return {(tag, version): section[offset:offset + size] for tag, version, offset, size in
            struct.iter_unpack("<4s3I", section[first:first + 16 * count])}


class Vrm(GltfTest):
    def through_baking(self, file):
        self.assertEqual(self.ossa("bake", file, "-o", "baked.ossa").stderr, "")
        self.assertEqual(self.ossa("convert", "baked.ossa", "-o", "back.glb").stderr, "")
        return read(self.scratch / "back.glb")

    def test_a_roll_constraint_shows_in_the_pose(self):
        """The source rolls by 80 degrees about x, and the weight is a half."""
        file = FILES / "vrm-roll-constraint.gltf"
        c, s = math.cos(math.radians(40)), math.sin(math.radians(40))
        rolled = [[x, c * y - s * z, s * y + c * z] for x, y, z in values(read(file), 0)]
        self.through_baking(file)
        for each in (file, "baked.ossa", "back.glb"):
            self.assert_positions(self.pose(each, "--clip", 0, "--time", 1), rolled)

    def test_aim_and_rotation_constraints_show_in_the_pose(self):
        quarter_turn = [[0, 0, 0], [0, 1, 0], [-1, 0, 0]]
        aiming = triangle(**constrained(aim={"source": 1, "aimAxis": "NegativeY"}))
        aiming.add("nodes", translation=[5, 0, 0])
        self.assert_positions(self.pose(self.save(aiming)), quarter_turn)
        copying = triangle(**constrained(rotation={"source": 1}))
        copying.add("nodes")
        copying.animate(1, "rotation", [0], [[0, 0, math.sqrt(0.5), math.sqrt(0.5)]])
        self.assert_positions(self.pose(self.save(copying), "--clip", 0), quarter_turn)

    def test_a_broken_constraint_is_left_out_alone(self):
        document = hair()
        document["nodes"][2].update(constrained(roll={"source": 0, "rollAxis": "W"}))
        warnings = self.ossa("bake", self.save(document), "-o", "baked.ossa").stderr
        self.assertRegex(warnings, r"nodes\[2\].*rollAxis.*the constraint is left out")
        self.ossa("convert", "baked.ossa", "-o", "back.glb")
        self.assertIn("extensions", read(self.scratch / "back.glb")["nodes"][3])

    @needs_judges
    def test_springs_and_constraints_come_back_from_a_baked_file(self):
        document = hair()
        written = self.through_baking(self.save(document))
        self.assertEqual(written["extensions"], document["extensions"])
        self.assertEqual(written["nodes"][3], document["nodes"][3])
        self.assert_valid([self.scratch / "back.glb"])

    def test_baking_again_gives_the_same_springs_graph_humanoid_and_face(self):
        for name in ("release-0.1/springs.ossa", "release-0.1/demo.ossa", "capture/hero.vrm",
                     "gltf/face.vrm", "gltf/expressive.gltf", "gltf/expressive-vrm0.gltf",
                     "gltf/vrm0-empty-mesh.gltf", "springs/constraints.gltf"):
            with self.subTest(name):
                self.ossa("bake", DATA / name, "-o", "first.ossa")
                self.ossa("convert", "first.ossa", "-o", "back.glb")
                self.ossa("bake", "back.glb", "-o", "second.ossa")
                first = attachments(self.scratch / "first.ossa")
                self.assertTrue(first)
                self.assertEqual(attachments(self.scratch / "second.ossa"), first)

    def test_a_tail_that_is_no_node_comes_back(self):
        document = triangle(translation=[0, -1, 0])
        document["extensions"] = {"VRM": {"secondaryAnimation": {"boneGroups": [{"bones": [0]}]}}}
        first = self.through_baking(self.save(document))["extensions"]
        tail = first["VRMC_springBone"]["springs"][0]["joints"][0]["extras"]["ossa"]["tail"]
        self.assert_positions([tail], [[0, -0.07, 0]], 1e-6)
        (self.scratch / "back.glb").rename(self.scratch / "first.glb")
        self.assertEqual(self.through_baking("first.glb")["extensions"], first)

    def test_a_vrm_animation_has_its_own_bone_table_and_a_name(self):
        """Its names say that the sides are the other way round; the table is what counts."""
        document = read(FILES / "smile.vrma")
        del document["buffers"], document["animations"][0]["name"]
        for node in document["nodes"]:
            node["name"] = node["name"].replace("Left", "@").replace("Right", "Left").replace(
                "@", "Right")
        file = self.save(document, "greet.vrma")
        done = self.ossa("retarget", file, "--onto", FILES / "face.vrm", "-o", "out.glb")
        self.assertRegex(done.stdout, r"RightHand +-> LeftHand")
        self.assertRegex(self.ossa("info", file).stdout, r"0 +greet: 1.000 s")
        self.ossa("bake", file, "-o", "baked.ossa")
        self.ossa("convert", "baked.ossa", "-o", "back.glb")
        done = self.ossa("retarget", "back.glb", "--onto", FILES / "face.vrm", "-o", "out.glb")
        self.assertRegex(done.stdout, r"RightHand +-> LeftHand")

    def test_only_the_extensions_that_are_implemented_may_be_required(self):
        document = hair()
        document["extensionsRequired"] = list(document["extensionsUsed"])
        self.ossa("check", self.save(document))
        document["extensionsRequired"].append("VRMC_springBone_limit")
        self.assertIn("does not read VRMC_springBone_limit",
                      self.ossa("check", self.save(document), status=1).stderr)


if __name__ == "__main__":
    main()
