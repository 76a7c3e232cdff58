"""Files saved with release 0.1 open whole. They must never be saved again: a later format has to
read them as they are, or migrate them. version-1.ossa is data/gltf/everything.gltf with a graph."""
import json
import math

from tool import DATA, SHARED, ToolTest, main, needs_shared

FILE = DATA / "version-1.ossa"
RELEASED = DATA / "release-0.1"


class Version1(ToolTest):
    def assert_points(self, positions, expected):
        for index, point in expected.items():
            self.assertLess(math.dist(positions[index], point), 5e-4)

    def test_it_poses_like_the_reference_in_double_precision(self):
        self.assert_points(self.pose(FILE, "--clip", "bend", "--time", 0.6),
                           {1: (1, 0, 0.5), 5: (-0.2212317, 2.396802, 1),
                            9: (-1.25148, 4.38139, 0)})
        self.assert_points(self.pose(FILE, "--clip", "slide", "--time", 0.6),
                           {1: (2.314, 0, 0.25), 5: (2.314, 3, 0.5), 9: (3.314, 7, 0)})

    def test_it_keeps_its_names_and_events(self):
        info = json.loads(self.ossa("info", FILE, "--json").stdout)
        self.assertEqual([curve["name"] for curve in info["curves"]], ["bulge", "shift", "grip"])
        self.assertEqual([tuple(event.values()) for event in info["clips"][0]["events"]],
                         [("left", 0, 0, True), ("swish", 0.25, 0, False),
                          ("window", 0.5, 0.25, False)])

    def test_its_graph_plays(self):
        run = json.loads(self.ossa("play", FILE, "--set", "go=1@0.3", "--seconds", 0.45,
                                   "--step", 0.05, "--json").stdout)
        self.assertEqual([(event["name"], event["time"]) for event in run["events"]],
                         [("swish", 0.25)])
        self.assertEqual(run["layers"][0]["states"], [{"name": "sliding", "weight": 1}])

    def test_its_materials_and_ragdoll_come_back_out(self):
        self.assertEqual(self.ossa("check", FILE).stderr, "")
        self.ossa("convert", FILE, "-o", "out.glb")
        written = (self.scratch / "out.glb").read_bytes()
        for part in [b'"cloth"', b"\x89PNG", b'"MASK"', b'"ragdoll"']:
            self.assertIn(part, written)


class Release(ToolTest):
    def test_each_baked_file_opens(self):
        files = list(RELEASED.glob("*.ossa"))
        self.assertEqual(len(files), 4)
        for file in files:
            self.assertTrue(json.loads(self.ossa("info", file, "--json").stdout)["joints"], file)

    def test_a_graph_plays_alike_from_its_file_and_as_it_was_baked(self):
        for graph in ([], ["--graph", RELEASED / "demo.json"]):
            run = json.loads(self.ossa("play", RELEASED / "demo.ossa", *graph, "--set",
                                       "speed=1.3@0", "--seconds", 5.5, "--step", 0.05,
                                       "--json").stdout)
            # 5.5 s at 1.3 m/s, less half of a 0.3 s fade from standing.
            self.assertAlmostEqual(run["root"]["translation"][2], 6.955, delta=0.01)

    @needs_shared
    def test_the_large_graph_file_plays(self):
        library = SHARED / "models/quaternius/UniversalAnimationLibrary"
        run = json.loads(self.ossa("play", library / "AnimationLibrary_Godot_Standard.gltf",
                                   "--graph", RELEASED / "quaternius.json", "--set", "speed=1@0",
                                   "--seconds", 2, "--step", 0.05, "--json").stdout)
        self.assertGreater(len(run["events"]), 1)

    def test_the_humanoid_table_still_names_the_bones(self):
        self.ossa("retarget", RELEASED / "demo.ossa", "--clip", "wave", "--onto",
                  RELEASED / "humanoid.ossa", "-o", "out.glb")


if __name__ == "__main__":
    main()
