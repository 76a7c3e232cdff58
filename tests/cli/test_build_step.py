"""`bake` as a step of a game's build, with `check --graph` and `info` on what it writes."""
import json
import os
import shutil
import subprocess
import unittest

from commands import CommandTest, commands
from tool import DATA, OSSA, ROOT, main

WARNS = DATA / "cases" / "vertex-without-weight.gltf"
GRAPH = {
    "version": 2,
    "parameters": [{"name": "go", "type": "bool", "initial": True}],
    "clips": [{"name": "arm", "events": [{"name": "tick", "time": 0.5}]}],
    "layers": [{"name": "body",
                "states": [{"name": "still"}, {"name": "swing", "clip": "arm", "on_enter": "in"}],
                "transitions": [{"from": "still", "to": "swing", "when": ["go"],
                                 "duration": 0.25}]}]}


class BuildTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("g.json", json.dumps(GRAPH))
        shutil.copy(DATA / "cases" / "my rig.bin", self.scratch)
        shutil.copy(DATA / "cases" / "buffer-name-is-escaped.gltf", self.scratch / "two.gltf")

    def write(self, name, text):
        (self.scratch / name).write_text(text)

    def read(self, name):
        return (self.scratch / name).read_bytes()

    def json(self, *words, status=0):
        return json.loads(self.ossa(*words, "--json", status=status).stdout)

    def run_here(self, *words):
        done = subprocess.run(words, cwd=self.scratch, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def change(self, name):
        """Makes a file newer than all others, however coarse the file system's clock is."""
        path = self.scratch / name
        newest = max(each.stat().st_mtime_ns for each in self.scratch.rglob("*"))
        while path.stat().st_mtime_ns <= newest:
            path.touch()


class Baking(BuildTest):
    def test_each_input_gives_what_it_would_alone(self):
        self.ossa("bake", "k.glb", "arm.bvh", "--tangents", "--scale", 2, "-o", "out")
        self.ossa("bake", "k.glb", "--tangents", "-o", "k.ossa")
        self.ossa("bake", "arm.bvh", "--scale", 2, "-o", ".")
        for name in ("k.ossa", "arm.ossa"):
            self.assertEqual(self.read(f"out/{name}"), self.read(name))

    def test_a_bad_file_stops_no_other(self):
        self.write("bad.glb", "glTF")
        told = self.json("bake", "bad.glb", WARNS, "k.glb", "-o", "out/", status=1)
        bad, warned, good = told["files"]
        self.assertEqual([told["ok"], bad["ok"], warned["ok"]], [False, False, True])
        self.assertIn("bad.glb", bad["errors"][0])
        self.assertTrue(warned["warnings"])
        self.assertEqual([good["output"], good["bytes"], good["warnings"]],
                         ["out/k.ossa", len(self.read("out/k.ossa")), []])
        self.assertEqual(len(os.listdir(self.scratch / "out")), 2)

    def test_outputs_that_would_lose_something(self):
        self.refused("bake", "k.glb", "k.bvh", "-o", "out", saying="both be written")
        self.refused("bake", "k.glb", "arm.bvh", "-o", "x.ossa", saying="takes a folder")
        (self.scratch / "arm.d").symlink_to("arm.bvh")
        self.refused("bake", "k.glb", "arm.bvh", "-o", ".", "--depfile", "arm.d",
                     saying="destroy the input")
        self.refused("bake", "two.gltf", "-o", ".", "--depfile", "my rig.bin", saying="destroy")
        self.refused("bake", "k.glb", "-o", "x", "--depfile", "x", saying="one file")
        (self.scratch / "k.ossa").symlink_to("other.glb")
        self.refused("bake", "k.glb", "other.glb", "-o", ".", saying="destroy the input")
        self.assertFalse((self.scratch / "out").exists())

    def test_a_part_of_a_later_input_is_kept(self):
        (self.scratch / "k.ossa").symlink_to("my rig.bin")
        self.ossa("bake", "k.glb", "two.gltf", "-o", ".", status=2)
        self.assertEqual(self.read("my rig.bin"), (DATA / "cases" / "my rig.bin").read_bytes())

    def test_strict(self):
        self.refused("bake", WARNS, "--strict", "--depfile", "x.d", "-o", "x.ossa",
                     saying="--strict", status=1)
        self.ossa("bake", WARNS, "k.glb", "--strict", "-o", "out", status=1)
        self.assertEqual(os.listdir(self.scratch / "out"), ["k.ossa"])

    def test_a_depfile_lists_all_that_was_read(self):
        shutil.copy(self.scratch / "arm.bvh", self.scratch / "a$#:.bvh")
        self.ossa("bake", "arm.bvh", "--clips", "a$#:.bvh", "--graph", "g.json", "-o", "x y.ossa",
                  "--depfile", "x.d")
        self.assertEqual(self.read("x.d"), rb"x\ y.ossa: arm.bvh a$$\#\:.bvh g.json" + b"\n")
        self.ossa("bake", "two.gltf", "k.glb", "-o", "out", "--depfile", "x.d")
        self.assertEqual(self.read("x.d").decode().splitlines(),
                         [r"out/two.ossa: two.gltf my\ rig.bin", "out/k.ossa: k.glb"])

    def test_a_server_has_its_clients_bodies_and_snapshots(self):
        if "demo" not in commands():
            self.skipTest("this build has no demo character")
        self.ossa("demo", "-o", "demo.glb")
        words = ("bake", "demo.glb", "--graph", ROOT / "examples/graphs/demo.json")
        self.ossa(*words, "-o", "client.ossa")
        self.ossa(*words, "--no-meshes", "-o", "server.ossa")
        client, server = self.json("info", "client.ossa"), self.json("info", "server.ossa")
        self.assertTrue(client["meshes"] and client["bodies"] and not server["meshes"])
        for key in ("joints", "clips", "graph", "bodies"):
            self.assertEqual(server[key], client[key])
        self.ossa("play", "server.ossa", "--set", "speed=2@0", "--seconds", 1, "--step", 0.1,
                  "--save-state", "sent", "--compact")
        for end in ("client", "server"):
            self.ossa("play", f"{end}.ossa", "--load-state", "sent", "--seconds", 0.5, "--step",
                      0.1, "--save-state", end, "--compact")
        self.assertEqual(self.read("client"), self.read("server"))

    def test_a_server_has_the_bodies_of_rigid_parts(self):
        self.write("parts.obj", "v 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 1\nf 1 2 3\nf 1 3 4\n")
        self.ossa("bake", "parts.obj", "--no-meshes", "-o", "server.ossa")
        self.assertEqual(self.json("info", "server.ossa")["bodies"],
                         self.json("info", "parts.obj")["bodies"])


class Graphs(BuildTest):
    def test_check_fits_a_graph_to_the_file(self):
        self.ossa("check", "arm.bvh", "--graph", "g.json")
        told = self.json("check", "k.glb", "--graph", "g.json", status=1)
        self.assertIn('"arm"', told["errors"][0]["message"])
        self.write("g.json", "{")
        self.assertIn("g.json", self.ossa("check", "arm.bvh", "--graph", "g.json", status=1).stderr)

    def test_info_shows_the_graph_and_its_events(self):
        self.assertIsNone(self.json("info", "arm.bvh")["graph"])
        self.ossa("bake", "arm.bvh", "--graph", "g.json", "-o", "arm.ossa")
        graph = self.json("info", "arm.ossa")["graph"]
        layer, = graph["layers"]
        self.assertEqual(graph["parameters"], GRAPH["parameters"])
        self.assertEqual([(state["name"], state["on_enter"]) for state in layer["states"]],
                         [("still", None), ("swing", "in")])
        self.assertEqual(layer["transitions"], [{"from": "still", "to": "swing", "duration": 0.25}])
        self.assertEqual(graph["events"], [{"name": "tick", "time": 0.5, "duration": 0,
                                            "marker": False, "clip": "arm"}])
        text = self.ossa("info", "arm.ossa").stdout
        for line in ("parameter go: bool", "layer body", "to swing in 0.25 s",
                     "event in on entering", "event tick at 0.500 s of arm", "bodies: "):
            self.assertIn(line, text)


@unittest.skipUnless(shutil.which("ninja"), "Ninja is not installed")
class CMake(BuildTest):
    def baked(self):
        lines = self.run_here("cmake", "--build", "the build").splitlines()
        return sorted(line.split()[-1] for line in lines if "Baking" in line)

    def test_only_what_changed_is_baked_again(self):
        self.write("CMakeLists.txt", f"""cmake_minimum_required(VERSION 3.21)
            project(game NONE)
            add_executable(ossa::tool IMPORTED)
            set_target_properties(ossa::tool PROPERTIES IMPORTED_LOCATION "{OSSA}")
            include("{ROOT}/cmake/ossaBake.cmake")
            ossa_bake(props FILES two.gltf k.glb DESTINATION assets OPTIONS --no-meshes)
            ossa_bake(hero FILES arm.bvh GRAPH g.json)
            """)
        self.run_here("cmake", "-B", "the build", "-G", "Ninja")
        self.assertEqual(self.baked(), ["arm.ossa", "k.ossa", "two.ossa"])
        self.assertEqual(self.json("info", "the build/assets/k.ossa")["meshes"], [])
        self.assertEqual(self.baked(), [])
        for changed, baked in (("my rig.bin", "two.ossa"), ("g.json", "arm.ossa")):
            self.change(changed)
            self.assertEqual(self.baked(), [baked])


if __name__ == "__main__":
    main()
