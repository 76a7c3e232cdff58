"""What the tests of glTF input and output share."""
import json
import math
import shutil
import subprocess
import unittest

from tool import ROOT, ToolTest

needs_judges = unittest.skipUnless(
    shutil.which("node") and (ROOT / "node_modules" / "gltf-validator").is_dir(),
    "the glTF validator and three.js are not installed: run npm install")


def judge(*arguments):
    """What judge.js says: the Khronos validator's errors, or three.js's positions."""
    command = ["node", ROOT / "tests" / "support" / "judge.js", *map(str, arguments)]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


class GltfTest(ToolTest):
    def save(self, content, name="model.gltf"):
        """Writes a document, text or bytes into the scratch folder."""
        content = content.text() if isinstance(content, dict) else content
        path = self.scratch / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def assert_positions(self, actual, expected, tolerance=1e-3):
        self.assertEqual(len(actual), len(expected))
        for vertex, (got, wanted) in enumerate(zip(actual, expected)):
            self.assertLessEqual(math.dist(got, wanted), tolerance, (vertex, got, wanted))

    def assert_valid(self, files):
        errors = dict(zip(map(str, files), judge("validate", *files)))
        self.assertEqual({file: found[:3] for file, found in errors.items() if found}, {})
