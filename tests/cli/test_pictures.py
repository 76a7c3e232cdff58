"""What `ossa render` shows of a character: its contact sheet, its floor and its front."""
import sys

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


if __name__ == "__main__":
    main()
