"""The tool's own conventions, and info, check, pose and bake on a file small enough to work out."""
import base64
import json
import re
import struct
import subprocess

from tool import BUILD, DATA, ToolTest, main, read_obj

NASTY = 'a\nv 9 9 9 \x1b[2J "<b>\\'


def sliding_triangle(name="thing"):
    """A triangle on a node that the clips "1" and "slide" move by 2 along y and x, in 2 seconds."""
    floats = [0, 0, 0, 1, 0, 0, 0, 1, 0] + [0, 2] + [0, 0, 0, 0, 2, 0] + [0, 0, 0, 2, 0, 0]
    data = struct.pack(f"<{len(floats)}f", *floats)

    def accessor(first, count, kind):
        return {"bufferView": 0, "byteOffset": 4 * first, "componentType": 5126, "count": count,
                "type": kind}

    def clip(title, output):
        return {"name": title, "samplers": [{"input": 1, "output": output}],
                "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}

    return {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
            "nodes": [{"name": name, "mesh": 0}],
            "meshes": [{"name": name, "primitives": [{"attributes": {"POSITION": 0}}]}],
            "animations": [clip("1", 2), clip("slide" if name == "thing" else name, 3)],
            "accessors": [accessor(0, 3, "VEC3"), accessor(9, 2, "SCALAR"),
                          accessor(11, 2, "VEC3"), accessor(17, 2, "VEC3")],
            "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
            "buffers": [{"byteLength": len(data), "uri": "data:application/octet-stream;base64,"
                         + base64.b64encode(data).decode()}]}


class Tool(ToolTest):
    def write(self, document):
        (self.scratch / "in.gltf").write_text(json.dumps(document))
        return "in.gltf"

    def assert_moved(self, positions, x, y):
        for got, wanted in zip(positions, [[x, y, 0], [x + 1, y, 0], [x, y + 1, 0]], strict=True):
            for a, b in zip(got, wanted):
                self.assertAlmostEqual(a, b, 4)

    def test_every_command_has_help_and_refuses_unknown_options(self):
        commands = re.findall(r"^  (\w+) ", self.ossa("--help").stdout, re.M)
        self.assertLessEqual({"info", "check", "pose", "bake"}, set(commands))
        for command in commands:
            self.assertIn(f"usage: ossa {command}", self.ossa(command, "--help").stdout)
            self.assertIn("--nonsense", self.ossa(command, "--nonsense", status=2).stderr)

    def test_wrong_usage_is_status_two_and_bad_input_is_one(self):
        file = self.write(sliding_triangle())
        for words in [[], ["dance"], ["info"], ["pose", file], ["info", file, file],
                      ["pose", file, "--time", "nan", "-o", "x.obj"],
                      ["pose", file, "--skinning", "cubic", "-o", "x.obj"],
                      ["bake", file, "--tolerance", "-1", "-o", "x.ossa"]]:
            self.assertEqual(self.ossa(*words, status=2).stdout, "")
        self.assertIn("absent.glb", self.ossa("info", "absent.glb", status=1).stderr)
        done = self.ossa("pose", file, "--clip", "7", "-o", "x.obj", status=1)
        self.assertIn("slide", done.stderr)
        self.assertEqual([path.name for path in self.scratch.iterdir()], [file])

    def test_a_clip_is_a_name_before_it_is_an_index_and_time_clamps(self):
        file = self.write(sliding_triangle())
        self.ossa("bake", file, "-o", "in.ossa")
        for source in [file, "in.ossa"]:
            self.assert_moved(self.pose(source), 0, 0)
            self.assert_moved(self.pose(source, "--clip", "slide", "--time", 0.5), 0.5, 0)
            self.assert_moved(self.pose(source, "--clip", 1, "--time", 9), 0, 2)
            self.assert_moved(self.pose(source, "--clip", 0, "--time", -1), 0, 0)
        self.assertEqual(read_obj(self.scratch / "pose.obj", "vn"), [[0, 0, 1]] * 3)

    def test_a_mirrored_mesh_keeps_its_front(self):
        document = sliding_triangle()
        document["nodes"][0]["scale"] = [-1, 1, 1]
        self.pose(self.write(document))
        self.assertEqual(read_obj(self.scratch / "pose.obj", "vn"), [[0, 0, 1]] * 3)
        self.assertIn("f 3//3 2//2 1//1\n", (self.scratch / "pose.obj").read_text())

    def test_names_stay_text(self):
        file = self.write(sliding_triangle(NASTY))
        info = json.loads(self.ossa("info", file, "--json").stdout)
        self.assertEqual([info["joints"][0]["name"], info["clips"][1]["name"]], [NASTY] * 2)
        self.assert_moved(self.pose(file), 0, 0)
        for done in [self.ossa("info", file), self.ossa("bake", file, "-o", "x.ossa"),
                     self.ossa("pose", file, "--clip", "none", "-o", "x.obj", status=1)]:
            self.assertNotRegex(done.stdout + done.stderr, r"\x1b|\nv 9")

    def test_info_gives_the_bytes_that_bake_does(self):
        file = self.write(sliding_triangle())
        printed = self.ossa("bake", file, "-o", "x.ossa").stdout
        info = json.loads(self.ossa("info", file, "--json").stdout)
        self.assertEqual(info, json.loads(self.ossa("info", "x.ossa", "--json").stdout))
        self.assertEqual(info["bytes"], (self.scratch / "x.ossa").stat().st_size)
        self.assertEqual(info["clips"][1]["duration"], 2)
        self.assertRegex(printed, rf"{info['clips'][1]['bytes']} +2.000 +0.0\d+ +slide")

    def test_check_names_the_place_of_errors_and_repairs(self):
        found = json.loads(self.ossa("check", DATA / "cases/weights-do-not-sum-to-one.gltf",
                                     "--json").stdout)
        self.assertEqual([found["ok"], found["errors"]], [True, []])
        self.assertRegex(found["warnings"][0]["place"], r"^meshes\[0\]\.primitives\[0\]")
        found = json.loads(self.ossa("check", DATA / "bad-cases/key-is-not-a-number.gltf",
                                     "--json", status=1).stdout)
        self.assertFalse(found["ok"])
        self.assertRegex(found["errors"][0]["place"], r"^(animations|accessors)\[")

    def test_the_example_plays_a_file(self):
        lines = subprocess.check_output(
            [BUILD / "examples/example_play_file", self.scratch / self.write(sliding_triangle())],
            text=True).splitlines()
        self.assertEqual(lines[1], "0.500 s: 0.0000 0.5000 0.0000")


if __name__ == "__main__":
    main()
