"""A small character in a scratch folder, and the commands that this build has."""
import functools
import re
import shutil
import subprocess

from tool import DATA, OSSA, ToolTest

CASE = DATA / "cases" / "prop-under-a-joint.gltf"
ARM = """HIERARCHY ROOT arm { OFFSET 0 0 0 CHANNELS 1 Zrotation End Site { OFFSET 0 1 0 } }
MOTION
Frames: 2
Frame Time: 1
0
90
""".replace("{", "\n{")
RUN = ("--clip", 0, "--seconds", 0.1, "--step", 0.1)


@functools.cache
def commands():
    return re.findall(r"^  (\w+) ", subprocess.check_output([OSSA, "--help"], text=True), re.M)


class CommandTest(ToolTest):
    def setUp(self):
        super().setUp()
        self.ossa("convert", CASE, "-o", "k.glb")
        shutil.copy(self.scratch / "k.glb", self.scratch / "other.glb")
        (self.scratch / "arm.bvh").write_text(ARM)

    def files(self):
        return {path: path.read_bytes() for path in self.scratch.rglob("*") if path.is_file()}

    def refused(self, *words, saying, status=2):
        """Nothing in the folder may change. A command that the build lacks is passed over."""
        if words[0] in commands():
            with self.subTest(words):
                before = self.files()
                self.assertIn(saying, self.ossa(*words, status=status).stderr)
                self.assertEqual(self.files(), before)
