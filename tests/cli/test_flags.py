"""A flag that is given twice, or that would do nothing, is wrong usage."""
import json
import re
import shutil

from commands import RUN, CommandTest, commands
from tool import DATA, main


class Flags(CommandTest):
    def test_every_flag_given_twice(self):
        for command in commands():
            rows = re.findall(r"^  (-[-\w]+)(?: (\S+))?\s+(.*)$",
                              self.ossa(command, "--help").stdout, re.M)
            self.assertTrue(rows)
            for flag, value, text in rows:
                if not text.endswith("; repeatable"):
                    choice = re.match(r"[-a-z]+(?=\|)", value)
                    words = [flag, choice[0] if choice else "." if value == "DIR" else 1]
                    words = words if value else words[:1]
                    self.assertIn("twice", self.ossa(command, *words, *words, status=2).stderr)

    def test_flags_that_do_nothing(self):
        (self.scratch / "still.gltf").write_text('{"asset": {"version": "2.0"}, "nodes": [{}]}')
        (self.scratch / "g.json").write_text("{}")
        endings = {"pose": "x.obj", "bake": "x.ossa", "render": "x.png", "demo": "x.glb"}
        for command, flag, *others in [
                ("convert", "--scale", 0.01, "k.glb"),
                ("retarget", "--scale", 0.01, "k.glb", "--onto", "other.glb"),
                ("pose", "--time", 1, "k.glb"),
                ("pose", "--skinning", "dual-quaternion", "arm.bvh"),
                ("ragdoll", "--time", 1, "k.glb", "--seconds", 1),
                ("bake", "--keep", "a", "k.glb"),
                ("bake", "--tangents", "k.glb", "--clips-only"),
                ("bake", "--tangents", "arm.bvh"),
                ("bake", "--tolerance", 0.1, "still.gltf"),
                ("bind", "--voxels", 32, "k.glb", "--method", "nearest"),
                ("bind", "--influences", 2, "k.glb", "--method", "nearest"),
                ("bind", "--voxels", 32, "k.glb", "--transfer", "other.glb"),
                ("play", "--wrap", "clamp", "k.glb", "--graph", "g.json", *RUN[2:]),
                ("play", "--root-axes", "x", "k.glb", *RUN),
                ("render", "--time", 1, "k.glb"),
                ("render", "--fps", 10, "k.glb", "--clip", 0),
                ("render", "--quality", 10, "k.glb"),
                ("render", "--samples", 4, "k.glb"),
                ("render", "--wireframe", "arm.bvh"),
                ("demo", "--clip", "run")]:
            self.refused(command, flag, *others, "-o", endings.get(command, "x.glb"),
                         saying=f"{flag} does nothing")
        for command in ("info", "check", "view"):
            self.refused(command, "k.glb", "--scale", 2, saying="--scale does nothing")
        for others in ([], ["--clip", 0, "--time", 1]):
            self.refused("render", "k.glb", *others, "--fps", 9, "-o", "x.webp",
                         saying="--fps does nothing")

    def test_scale_needs_only_one_input_without_a_unit(self):
        self.ossa("convert", "arm.bvh", "-o", "arm.glb")
        self.ossa("info", "arm.glb", "--clips", "arm.bvh", "--scale", 2)

    def test_root_widens_what_every_command_may_read(self):
        shutil.copy(DATA / "cases" / "my rig.bin", self.scratch)
        document = json.loads((DATA / "cases" / "buffer-name-is-escaped.gltf").read_text())
        document["buffers"][0]["uri"] = "../my%20rig.bin"
        (self.scratch / "models").mkdir()
        (self.scratch / "models/a.gltf").write_text(json.dumps(document))
        for command in set(commands()) - {"demo", "manual"}:
            self.assertIn("--root DIR", self.ossa(command, "--help").stdout)
        for words in (["info"], ["check"], ["pose", "-o", "x.obj"], ["play", *RUN],
                      ["bake", "--clips", "models/a.gltf", "-o", "x.ossa"]):
            self.assertIn("--root", self.ossa(*words, "models/a.gltf", status=1).stderr)
            self.ossa(*words, "models/a.gltf", "--root", ".")
        self.refused("info", "k.glb", "--root", "absent", saying="takes a folder")
        self.refused("info", "arm.bvh", "--root", ".", saying="--root does nothing")

    def test_retarget_takes_every_clip(self):
        for _ in range(2):
            self.ossa("play", "k.glb", *RUN, "-o", "k.glb")
        words = ("retarget", "k.glb", "--onto", "other.glb", "-o", "x.glb", "--clip", "play 2")
        self.refused(*words, "--clip", "play 2", saying="twice")
        self.ossa(*words, "--clip", "play")
        clips = json.loads(self.ossa("info", "x.glb", "--json").stdout)["clips"]
        self.assertEqual([clip["name"] for clip in clips[-2:]], ["play 2", "play"])


if __name__ == "__main__":
    main()
