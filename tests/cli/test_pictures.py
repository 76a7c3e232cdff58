"""What `ossa render` shows of a character: its contact sheet, its floor and its front."""
import sys

import gltf_builder
from commands import commands
from tool import ROOT, ToolTest, main

sys.path.append(str(ROOT / "tests" / "render"))
from test_commands import read_png  # noqa: E402


class Pictures(ToolTest):
    def setUp(self):
        super().setUp()
        if "render" not in commands():
            self.skipTest("this build cannot draw")
        self.ossa("demo", "-o", "demo.glb")

    def draw(self, file, *words):
        self.ossa("render", file, *words, "--size", "48x64", "-o", "a.png")
        return read_png(self.scratch / "a.png")

    def test_a_sheet_runs_from_the_first_moment_to_the_last(self):
        rows = self.draw("demo.glb", "--clip", "get_up", "--sheet", 8)
        self.assertEqual((len(rows[0]), len(rows)), (4 * 48, 2 * 64))

        def top_of_sweater(left, top):
            return min(y for y in range(64) for r, g, _, _ in rows[top + y][left:left + 48]
                       if g > r + 70)

        self.assertGreater(top_of_sweater(0, 0), top_of_sweater(3 * 48, 64) + 15)
        for words in (["-o", "a.png"], ["--clip", 0, "-o", "a.webp"],
                      ["--clip", 0, "--time", 1, "-o", "a.png"]):
            done = self.ossa("render", "demo.glb", "--sheet", 4, *words, status=2)
            self.assertIn("does nothing", done.stderr)

    def rig(self, **wrapper):
        """The character under one more node, which the clip "sunk" lowers by 0.4 m."""
        file = gltf_builder.read(self.scratch / "demo.glb")
        del file["buffers"]
        roots = file["scenes"][0]["nodes"]
        bone = next(node for node in roots if "mesh" not in file["nodes"][node])
        roots[roots.index(bone)] = file.add("nodes", children=[bone], **wrapper)
        file.add("animations", name="sunk")
        file.animate(len(file["nodes"]) - 1, "translation", [0, 1], [[0, -0.4, 0]] * 2)
        (self.scratch / "rig.glb").write_bytes(file.glb())
        return "rig.glb"

    def test_the_floor_stays_when_the_feet_sink_into_it(self):
        def shoes(*words):
            rows = self.draw(self.rig(), *words)
            return sum(r > g + 90 for row in rows[48:] for r, g, _, _ in row)

        self.assertGreater(shoes(), 5)
        self.assertEqual(shoes("--clip", "sunk"), 0)

    def test_a_character_that_faces_back_is_seen_and_lit_from_its_front(self):
        front, back = self.draw(self.rig()), self.draw(self.rig(rotation=[0, 1, 0, 0]))
        differences = [abs(a - b) for rows in zip(front, back) for pixels in zip(*rows)
                       for a, b in zip(*pixels)]
        self.assertLess(sum(differences) / len(differences), 0.5)


if __name__ == "__main__":
    main()
