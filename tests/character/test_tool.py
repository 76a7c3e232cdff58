"""`ossa play` with libraries, one-shots and saved states; and the online example."""
import json
import math
import struct
import subprocess

from tool import BUILD, DATA, SHARED, ToolTest, main, needs_shared

RELEASED = DATA / "release-0.1"
KNIGHT = SHARED / "models/kaykit/Knight/Knight.glb"


def add_socket_and_drop_clips(source, parent, target):
    data = source.read_bytes()
    size, = struct.unpack_from("<I", data, 12)
    gltf, rest = json.loads(data[20:20 + size]), data[20 + size:]
    del gltf["animations"]
    holder, = (node for node in gltf["nodes"] if node.get("name") == parent)
    holder.setdefault("children", []).insert(0, len(gltf["nodes"]))
    gltf["nodes"].append({"name": "socket", "translation": [0, 0.1, 0]})
    text = json.dumps(gltf).encode()
    text += b" " * (-len(text) % 4)
    target.write_bytes(struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text) + len(rest), len(text),
                                   b"JSON") + text + rest)


class Play(ToolTest):
    def play(self, *arguments, seconds):
        return json.loads(self.ossa("play", *arguments, "--seconds", seconds, "--step", 0.05,
                                    "--json").stdout)

    def assert_plays_through_library(self, model, parent, library, clip):
        add_socket_and_drop_clips(model, parent, self.scratch / "bare.glb")
        self.play("bare.glb", "--library", library, "--clip", clip, "-o", "run.glb", seconds=0.4)
        played = self.pose("run.glb", "--clip", "play", "--time", 0.4)
        wanted = self.pose(model, "--clip", clip, "--time", 0.4)
        self.assertGreater(max(map(math.dist, wanted, self.pose(model))), 0.2)
        self.assertLess(max(map(math.dist, played, wanted)), 1e-3)

    def test_a_released_library_plays_on_a_model_with_a_socket_added(self):
        self.ossa("convert", RELEASED / "demo.ossa", "-o", "demo.glb")
        self.assert_plays_through_library(self.scratch / "demo.glb", "spine",
                                          RELEASED / "demo-clips.ossa", "run")

    @needs_shared
    def test_the_knights_baked_clips_play_on_a_knight_with_a_socket(self):
        self.ossa("bake", KNIGHT, "--clips-only", "-o", "clips.ossa")
        self.assert_plays_through_library(KNIGHT, "spine", "clips.ossa", "Running_A")

    def test_a_one_shot_takes_over_the_root_and_says_how_it_ended(self):
        run = self.play(RELEASED / "demo.ossa", "--once", "run@0.5", "--once", "wave@2",
                        "--once", "wave@2.5", seconds=5)
        endings = [(event["name"], event["ending"]) for event in run["events"]
                   if event["edge"] == "ending"]
        self.assertEqual(endings, [("run", "finished"), ("wave", "interrupted"),
                                   ("wave", "finished")])
        # 0.7 s at 3.4 m/s, less half of each fade: 0.1 s in and 0.2 s out.
        self.assertAlmostEqual(run["root"]["translation"][2], 3.4 * 0.55, delta=0.02)

    def test_an_unknown_one_shot_lists_the_clips(self):
        done = self.ossa("play", RELEASED / "demo.ossa", "--once", "jump@1", "--seconds", 1,
                         "--step", 0.1, status=1)
        self.assertIn("get_up", done.stderr)

    def test_a_run_goes_on_from_either_form_of_its_state(self):
        demo, start = RELEASED / "demo.ossa", ["--set", "speed=2@0", "--once", "wave@0.8"]
        whole = self.play(demo, *start, "-o", "whole.glb", seconds=3)
        for form in ([], ["--compact"]):
            first = self.play(demo, *start, "--save-state", "state", *form, seconds=1)
            second = self.play(demo, "--load-state", "state", "--save-state", "state", *form,
                               "-o", "second.glb", seconds=2)
            self.assertEqual([event["name"] for event in first["events"] + second["events"]],
                             [event["name"] for event in whole["events"]])
            behind = first["root"]["translation"][2] if form else 0
            posed = [(x, y, z + behind)
                     for x, y, z in self.pose("second.glb", "--clip", "play", "--time", 1)]
            wanted = self.pose("whole.glb", "--clip", "play", "--time", 2)
            self.assertLess(max(map(math.dist, posed, wanted)), 0.01 if form else 1e-3)
        self.assertLess((self.scratch / "state").stat().st_size, 40)
        done = self.ossa("play", demo, "--clip", "walk", "--load-state", "state", "--seconds", 1,
                         "--step", 0.1, status=1)
        self.assertIn("another graph", done.stderr)

    def test_motion_matching_goes_on_from_either_form(self):
        self.ossa("convert", RELEASED / "demo.ossa", "-o", "demo.glb")
        start = ["demo.glb", "--match", "--steer", "0,1.3@0"]
        whole = self.play(*start, seconds=3)["root"]["translation"][2]
        for form in ([], ["--compact"]):
            first = self.play(*start, "--save-state", "state", *form, seconds=1.5)
            second = self.play(*start, "--load-state", "state", seconds=1.5)
            travel = first["root"]["translation"][2] + second["root"]["translation"][2]
            self.assertAlmostEqual(travel, whole, delta=0.1 if form else 1e-3)

    def test_the_online_example_lands_its_shots(self):
        lines = subprocess.check_output([BUILD / "examples/example_online", RELEASED / "demo.ossa"],
                                        text=True).splitlines()
        landed, _, shots = lines[2].split()[:3]
        self.assertGreater(int(shots), 50)
        self.assertEqual(landed, shots)


if __name__ == "__main__":
    main()
