"""Other programs' files become glTF that the Khronos validator accepts."""
import json
import os
import shutil
import subprocess
import unittest
from pathlib import Path

from tool import DATA, ROOT, SHARED, ToolTest, main, needs_shared

FORMATS = DATA / "formats"
SEEDS = ROOT / "fuzz/seeds"
MODELS = SHARED / "models"
TEST_MODELS = Path("/usr/share/assimp/models")

needs_validator = unittest.skipUnless(
    shutil.which("node") and (ROOT / "node_modules").is_dir(), "npm install has not been run")
needs_test_models = unittest.skipUnless(TEST_MODELS.is_dir(), "assimp-testmodels is not installed")


@needs_validator
class ValidOutput(ToolTest):
    def check_conversions(self, files):
        self.assertTrue(files)
        written = [self.scratch / f"{n}.glb" for n in range(len(files))]
        for file, glb in zip(files, written):
            self.ossa("convert", file, "-o", glb)
        verdicts = subprocess.run(["node", ROOT / "tests/support/judge.js", "validate", *written],
                                  check=True, capture_output=True).stdout
        for file, errors in zip(files, json.loads(verdicts)):
            self.assertEqual(errors, [], file)

    def test_own_files(self):
        self.check_conversions([*FORMATS.iterdir(), *(file for kind in ("fbx", "dae", "zae", "obj")
                                                      for file in SEEDS.glob(f"*.{kind}"))])

    @needs_shared
    def test_shared_models(self):
        self.check_conversions([file for kind in ("fbx", "dae", "obj")
                                for file in MODELS.rglob(f"*.{kind}")])

    def check_test_models(self, *patterns):
        self.check_conversions([file for pattern in patterns for file in TEST_MODELS.glob(pattern)])

    @needs_test_models
    def test_assimps_models(self):
        self.check_test_models("BVH/01_01.bvh", "FBX/[a-s]*.fbx", "Collada/[b-z]*.[dz]ae",
                               "OBJ/[cs]*.obj")

    @needs_test_models
    @unittest.skipUnless("OSSA_ASSIMP" in os.environ, "ossa is built without assimp")
    def test_the_older_formats(self):
        self.check_test_models("X/*.[xX]", "SMD/*.smd", "MD5/*.md5mesh", "MDL/MDL (HL1)/man.mdl",
                               "CSM/*.csm")


if __name__ == "__main__":
    main()
