"""Motion matching through `ossa play` and `ossa bake`."""
import json
import math

from tool import SHARED, ToolTest, main, needs_shared


class Matching(ToolTest):
    def setUp(self):
        super().setUp()
        self.ossa("demo", "-o", "demo.glb")

    def travel(self, *words, seconds):
        done = self.ossa("play", *words, "--seconds", seconds, "--step", 1 / 60, "--json")
        return json.loads(done.stdout)["root"]["translation"][::2]

    def test_a_baked_database_brings_its_graph_and_keeps_its_ranges(self):
        self.ossa("bake", "demo.glb", "--match", "--exclude", "run", "--tag", "calm=idle@0:3",
                  "-o", "demo.ossa")
        fast = ("--steer", "0,3.4@0")
        self.assertGreater(self.travel("demo.glb", "--match", *fast, seconds=10)[1], 32)
        self.assertLess(self.travel("demo.ossa", *fast, seconds=10)[1], 16)
        state = {"name": "m", "match": {"tag": "calm", "turn_rate": 0}}
        graph = {"version": 2, "layers": [{"name": "l", "states": [state]}]}
        (self.scratch / "calm.json").write_text(json.dumps(graph))
        self.assertEqual(self.travel("demo.ossa", "--graph", "calm.json", *fast, seconds=3), [0, 0])

    def test_mistakes(self):
        for words, status, message in [
                (("--clip", "walk", "--steer", "0,1@0"), 2, "--steer needs --match"),
                (("--match", "--steer", "1@0"), 2, "VX,VZ@SECONDS"),
                (("--match", "--tag", "walk"), 2, "TAG=CLIP"),
                (("--match", "--exclude", "jog"), 1, 'clip "jog"'),
                (("--clip", "walk", "--foot", "left_toes"), 2, "without --match")]:
            done = self.ossa("play", "demo.glb", *words, "--seconds", 1, "--step", 1, status=status)
            self.assertIn(message, done.stderr)

    @needs_shared
    def test_capture_without_a_root_turns_a_corner_and_is_recorded(self):
        takes = [SHARED / f"models/accad/Male1_{name}.bvh" for name in (
            "B1_StandToWalk", "B3_Walk", "B9_WalkToTurnLeft90", "B12_WalkTurnRight90")]
        words = [takes[0], *(word for take in takes[1:] for word in ("--clips", take)),
                 "--scale", 0.01, "--match", "--steer", "0,1.2@0", "--steer", "1.2,0@3"]
        early = self.travel(*words, seconds=5)
        late = self.travel(*words, "-o", "run.glb", seconds=8)
        self.assertLess(math.dist(late, (early[0] + 3.6, early[1])), 0.4)
        recorded = self.travel("run.glb", "--clip", "play", "--wrap", "clamp",
                               "--root-motion", "root", seconds=8)
        self.assertLess(math.dist(recorded, late), 0.01)


if __name__ == "__main__":
    main()
