"""`ossa render` and `ossa demo`, as a user runs them."""
import json
import math
import os
import struct
import zlib

from tool import DATA, ToolTest, main

VALIDATED = dict(os.environ, VK_INSTANCE_LAYERS="VK_LAYER_KHRONOS_validation")
CASE = DATA / "cases" / "prop-under-a-joint.gltf"
BONES = """HIERARCHY
ROOT a { OFFSET 0 0 0 CHANNELS 3 Zrotation Xrotation Yrotation
  JOINT b { OFFSET 0 1 0 CHANNELS 3 Zrotation Xrotation Yrotation End Site { OFFSET 0 1 0 } } }
MOTION
Frames: 1
Frame Time: 0.1
0 0 0 40 0 0
"""


def undo_filter(kind, left, up, corner):
    guess = left + up - corner
    paeth = min((left, up, corner), key=lambda value: abs(guess - value))
    return (0, left, up, (left + up) // 2, paeth)[kind]


def read_png(path):
    """Rows of RGBA tuples, from a file with one IDAT chunk."""
    data = path.read_bytes()
    width, height = struct.unpack(">II", data[16:24])
    raw = zlib.decompressobj().decompress(data[data.index(b"IDAT") + 4:])
    rows = [[0] * (4 * width + 4)]
    for start in range(0, height * (4 * width + 1), 4 * width + 1):
        row, above = [0] * 4, rows[-1]
        for i, byte in enumerate(raw[start + 1:start + 1 + 4 * width]):
            row.append((byte + undo_filter(raw[start], row[i], above[i + 4], above[i])) % 256)
        rows.append(row)
    return [[tuple(row[i:i + 4]) for i in range(4, len(row), 4)] for row in rows[1:]]


def read_webp(path):
    """Each frame's milliseconds and encoded picture."""
    data, at, frames = path.read_bytes(), 12, []
    while at < len(data):
        tag, size = struct.unpack("<4sI", data[at:at + 8])
        if tag == b"ANMF":
            frames.append((int.from_bytes(data[at + 20:at + 23], "little"),
                           data[at + 24:at + 8 + size]))
        at += 8 + size + size % 2
    return frames


class Commands(ToolTest):
    def draw(self, *arguments):
        self.assertEqual(self.ossa(*arguments, env=VALIDATED).stdout, "")

    def test_the_saved_character_renders_as_the_demo_does(self):
        self.ossa("demo", "-o", "her.glb")
        clips = json.loads(self.ossa("info", "her.glb", "--json").stdout)["clips"]
        self.assertEqual([clip["name"] for clip in clips],
                         ["idle", "walk", "run", "wave", "get_up"])
        moment = ("--clip", "wave", "--time", 0.5, "--size", "40x60")
        self.draw("demo", *moment, "-o", "demo.png")
        self.draw("render", "her.glb", *moment, "-o", "FILE.PNG")
        demo, saved = read_png(self.scratch / "demo.png"), read_png(self.scratch / "FILE.PNG")
        self.assertEqual((len(saved[0]), len(saved)), (40, 60))
        self.assertEqual(demo, saved)
        sweater = [y for y, row in enumerate(saved) for r, g, b, _ in row if g > r + 70]
        self.assertGreater(len(sweater), 60)
        self.assertLess(max(sweater), 33)

    def test_the_demo_needs_no_arguments_and_is_an_animation(self):
        done = self.ossa("demo", "--size", "24x32", "--fps", 0.75)
        self.assertIn("ossa-demo.webp", done.stderr)
        frames = read_webp(self.scratch / "ossa-demo.webp")
        self.assertEqual(sum(milliseconds for milliseconds, _ in frames), 8000)
        self.assertEqual(len({picture for _, picture in frames}), 6)

    def test_a_file_with_no_mesh_is_drawn_as_its_skeleton(self):
        (self.scratch / "arm.bvh").write_text(BONES)
        self.draw("render", "arm.bvh", "--clip", 0, "--size", "64x64", "-o", "arm.png")
        rows = read_png(self.scratch / "arm.png")
        bones = [y for y, row in enumerate(rows) for r, g, b, _ in row if b > r + 70]
        self.assertGreater(max(bones) - min(bones), 32)

    def test_a_crowd_with_every_overlay(self):
        self.draw("render", CASE, "--clip", 0, "--crowd", 5, "--wireframe", "--weights", "all",
                  "--skinning", "dual-quaternion", "--size", "32x32", "--fps", 2, "-o", "a.webp")
        self.assertGreater(len(read_webp(self.scratch / "a.webp")), 1)

    def test_wrong_usage_names_the_option(self):
        for option, value in [("size", "640"), ("size", "0x4"), ("size", "4x99999"),
                              ("size", "4x4x4"), ("crowd", 0), ("crowd", 10**7), ("pitch", 90),
                              ("quality", 101), ("samples", 0)]:
            done = self.ossa("render", CASE, f"--{option}", value, "-o", "a.png", status=2)
            self.assertIn(f"--{option} must", done.stderr)
        self.assertIn("OUT.png|OUT.webp", self.ossa("render", CASE, "-o", "a.gif", status=2).stderr)

    def test_a_failure_says_why_and_keeps_the_old_picture(self):
        (self.scratch / "a.png").write_text("old")
        no_driver = dict(os.environ, VK_DRIVER_FILES=str(self.scratch / "none.json"))
        for words, environment, reason in [
                ((CASE, "--weights", "tail"), None, 'no joint "tail"'),
                ((CASE, "--clip", "fly"), None, 'no clip "fly"'),
                ((DATA / "bad-cases" / "node-cycle.gltf",), None, "nodes["),
                ((CASE,), no_driver, "no Vulkan 1.2 driver")]:
            done = self.ossa("render", *words, "-o", "a.png", status=1, env=environment)
            self.assertIn(reason, done.stderr)
        self.assertEqual([path.read_text() for path in self.scratch.iterdir()], ["old"])

    def test_constraints_show(self):
        """The constrained triangle must look like one that was turned by hand."""
        file = DATA / "gltf" / "vrm-roll-constraint.gltf"
        document = json.loads(file.read_text())
        half = math.radians(20)
        document["nodes"][1] = {"mesh": 0, "rotation": [math.sin(half), 0, 0, math.cos(half)]}
        (self.scratch / "turned.gltf").write_text(json.dumps(document))
        for each, name in ((file, "a.png"), ("turned.gltf", "b.png")):
            self.draw("render", each, "--clip", 0, "--time", 1, "--size", "32x32", "-o", name)
        pixels = zip(*(sum(read_png(self.scratch / name), []) for name in ("a.png", "b.png")))
        self.assertLess(sum(abs(a[0] - b[0]) > 20 for a, b in pixels), 30)

    def test_a_crowd_past_the_limit_is_refused(self):
        done = self.ossa("demo", "--crowd", 100000, "-o", "a.png", status=1)
        self.assertIn("not 100000", done.stderr)

    def test_a_device_without_ray_tracing_says_so(self):
        try:
            done = self.ossa("render", CASE, "--ray-traced", "--size", "8x8", "-o", "a.png",
                             status=1)
        except AssertionError:
            if (self.scratch / "a.png").exists():
                self.skipTest("this device has ray tracing")
            raise
        self.assertIn("has no ray tracing", done.stderr)


if __name__ == "__main__":
    main()
