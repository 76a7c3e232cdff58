"""ossa retarget, and the example that does the same at run time."""
import json
import shutil
import statistics
import struct
import subprocess
import unittest
from pathlib import Path

from tool import BUILD, DATA, SHARED, ToolTest, main, needs_shared

CMU = Path("/usr/share/assimp/models/BVH/01_01.bvh")


def read_glb(path):
    data = path.read_bytes()
    end = 20 + struct.unpack_from("<I", data, 12)[0]
    return json.loads(data[20:end]), data[end:]


def write_glb(path, document, rest):
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    header = struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text) + len(rest), len(text), b"JSON")
    path.write_bytes(header + text + rest)


class OnTheDemoCharacter(ToolTest):
    def setUp(self):
        super().setUp()
        if "demo" not in self.ossa("--help").stdout:
            self.skipTest("the tool was built without its demo")
        self.ossa("demo", "-o", "demo.glb")
        self.document, self.rest = read_glb(self.scratch / "demo.glb")
        del self.document["animations"]
        write_glb(self.scratch / "still.glb", self.document, self.rest)

    def retarget(self, *arguments, joint_map=None, status=0):
        if joint_map is not None:
            (self.scratch / "map.json").write_text(joint_map)
            arguments += ("--map", "map.json")
        return self.ossa("retarget", "demo.glb", "--onto", "still.glb", *arguments,
                         "-o", "out.glb", status=status)

    def clips(self):
        return [clip["name"] for clip in read_glb(self.scratch / "out.glb")[0]["animations"]]

    def test_adds_clips_under_their_names(self):
        self.assertRegex(self.retarget().stdout, r"left_hand +-> left_hand")
        self.assertIn("run", self.clips())
        self.retarget("--clip", "wave")
        self.assertEqual(self.clips(), ["wave"])
        moment = ("--clip", "wave", "--time", 0.5)
        for ours, theirs in zip(self.pose("out.glb", *moment), self.pose("demo.glb", *moment)):
            self.assertLess(max(abs(a - b) for a, b in zip(ours, theirs)), 1e-3)

    def test_map_pairs_and_leaves_out(self):
        said = self.retarget(joint_map='{"Neck": "ponytail_1", "left_hand": null}').stdout
        self.assertRegex(said, r"neck +-> ponytail_1")
        self.assertRegex(said, r"(?s)Left out of the source:.*left_hand.*Left at rest")

    def test_bad_map_names_its_fault_and_writes_nothing(self):
        for text, message in [('{"nose": "head"}', "nose: the source has no such joint"),
                              ('{"head": "nose"}', 'no joint "nose"'), ('{"head": 3}', "head: "),
                              ('{"head": "head", "head": null}', "head: is given more than once"),
                              ('{"head": "haed"}', 'did you mean "head"?'),
                              ("[]", "expected an object"), ('{"head": ', "line 1")]:
            self.assertIn(message, self.retarget(joint_map=text, status=1).stderr)
        self.assertFalse((self.scratch / "out.glb").exists())

    def test_says_why_it_cannot(self):
        said = self.ossa("retarget", "still.glb", "--onto", "demo.glb", "-o", "out.glb", status=1)
        self.assertIn("no clips", said.stderr)
        shutil.copy(DATA / "cases" / "eight-influences.gltf", self.scratch / "still.glb")
        self.assertIn("the target is not a humanoid", self.retarget(status=1).stderr)
        nodes = [{"name": name} for name in ("root", "head", "fin", "tail", "gill")]
        (self.scratch / "still.glb").write_text(
            json.dumps({"asset": {"version": "2.0"}, "nodes": nodes}))
        self.assertIn("only 2 of 5 joints", self.retarget(status=1).stderr)

    def test_vrm_tables_outrank_names(self):
        names = [node["name"] for node in self.document["nodes"]]
        bones = {"hips": names.index("hips")}
        for side, other in (("left", "right"), ("right", "left")):
            for part in ("upper_arm", "lower_arm", "hand", "upper_leg", "lower_leg", "foot"):
                bones[side + part.title().replace("_", "")] = names.index(f"{other}_{part}")
        for key, table in (("VRM", [{"bone": b, "node": n} for b, n in bones.items()]),
                           ("VRMC_vrm", {b: {"node": n} for b, n in bones.items()})):
            self.document["extensions"] = {key: {"humanoid": {"humanBones": table}}}
            self.document["extensionsUsed"] = [key]
            write_glb(self.scratch / "still.glb", self.document, self.rest)
            self.assertRegex(self.retarget("--clip", "idle").stdout, r"left_foot +-> right_foot")

    def test_example_walks(self):
        self.retarget("--clip", "walk")
        lines = subprocess.run([BUILD / "examples" / "example_retarget", "out.glb", "still.glb"],
                               cwd=self.scratch, check=True, capture_output=True, text=True).stdout
        first, last = (float(lines.splitlines()[n].split()[5].rstrip(",")) for n in (1, -1))
        seconds = float(lines.splitlines()[-1].split()[0])
        self.assertAlmostEqual(last - first, 1.3 * seconds, delta=0.01)


@needs_shared
class OnOtherPeoplesModels(ToolTest):
    def check(self, source):
        from measure import measure
        for target, figures in measure(source, 46, "--free-hands"):
            with self.subTest(target):
                self.assertLess((figures["arms"] + figures["legs"]) / 2, 8)
                self.assertLess(figures["slide"], figures["source slide"] + 0.04)

    @unittest.skipUnless((SHARED / "models" / "quaternius").is_dir(), "the library is not there")
    def test_quaternius(self):
        self.check("Quaternius")

    @unittest.skipUnless(CMU.exists(), "assimp-testmodels is not installed")
    def test_cmu(self):
        self.check("CMU")

    @unittest.skipUnless(CMU.exists(), "assimp-testmodels is not installed")
    def test_motion_capture_stands_on_the_floor(self):
        from measure import TARGETS, Gltf
        self.ossa("retarget", CMU, "--onto", TARGETS["mannequiny"][0], "-o", "out.glb")
        file = Gltf(self.scratch / "out.glb")
        soles = [file.pose(-1, time)[0][:, 1].min() for time in range(1, 22, 2)]
        self.assertAlmostEqual(statistics.median(soles), 0, delta=0.02)


if __name__ == "__main__":
    main()
