"""ossa convert: valid files that play the same elsewhere, and keep what ossa does not read."""
import base64
import math
import shutil
import subprocess
import unittest

from gltf_builder import pack, read, view_bytes
from gltf_tool import GltfTest, judge, needs_judges
from tool import BUILD, DATA, SHARED, main, needs_shared

EVERYTHING = DATA / "gltf" / "everything.gltf"
MODELS = SHARED / "models"


def diagonal(positions):
    axes = list(zip(*positions))
    return math.dist(map(min, axes), map(max, axes))


class Convert(GltfTest):
    def convert(self, file, name="out.glb"):
        self.ossa("convert", file, "-o", name)
        return self.scratch / name

    def convert_all(self, files):
        return [self.convert(file, f"{n}-{file.name}.glb") for n, file in enumerate(files)]

    def test_keeps_all_that_it_does_not_understand(self):
        source, written = read(EVERYTHING), read(self.convert(EVERYTHING))
        for key in ("asset", "extensions", "extras", "extensionsUsed", "materials", "textures",
                    "samplers", "cameras", "scene", "scenes", "skins"):
            self.assertEqual(written[key], source[key], key)
        self.assertEqual(written["meshes"][0], source["meshes"][0])
        self.assertEqual(written["meshes"][1]["primitives"][1],
                         source["meshes"][1]["primitives"][1])
        self.assertEqual(written["accessors"][:len(source["accessors"])], source["accessors"])
        del source["nodes"][3]["matrix"]
        source["nodes"][3].update(translation=[0, 1, 0], scale=[2, 2, 2])
        self.assertEqual(written["nodes"], source["nodes"])
        notes = written["extensions"]["VENDOR_notes"]
        self.assertEqual(view_bytes(written, notes["bufferView"]), b"private bytes")
        self.assertEqual(view_bytes(written, written["accessors"][notes["accessor"]]["bufferView"]),
                         pack([[7, 8, 9]]))
        png = base64.b64decode(source["images"][1]["uri"].split(",")[1])
        images = [view_bytes(written, image["bufferView"]) for image in written["images"]]
        self.assertEqual(images, [png, png])

    def test_keeps_channels_that_do_not_play(self):
        def channels(animation):
            return [{**c, "sampler": animation["samplers"][c["sampler"]]}
                    for c in animation["channels"]]

        source, written = read(EVERYTHING), read(self.convert(EVERYTHING))
        self.assertCountEqual(channels(written["animations"][0]), channels(source["animations"][0]))
        extras = source["animations"][0]["extras"]
        extras["ossa"]["curves"][0]["interpolation"] = "LINEAR"
        self.assertEqual(written["animations"][0]["extras"], extras)

    def test_converting_again_changes_nothing(self):
        first = self.convert(EVERYTHING)
        self.assertEqual(self.convert(first, "again.glb").read_bytes(), first.read_bytes())

    @needs_judges
    def test_cases_are_valid(self):
        self.assert_valid(self.convert_all([EVERYTHING, *sorted((DATA / "cases").glob("*.gltf"))]))

    @needs_judges
    def test_edited_scenes_are_valid(self):
        subprocess.run([BUILD / "tests" / "gltf" / "test_gltf_write", self.scratch], check=True,
                       capture_output=True)
        files = sorted(self.scratch.glob("*.glb"))
        self.assertGreater(len(files), 5)
        self.assert_valid(files)

    @needs_judges
    def test_three_js_plays_it_the_same(self):
        for name in ("morph-without-buffer-view", "weights-do-not-sum-to-one", "cubic-tangents"):
            with self.subTest(name):
                file = DATA / "cases" / f"{name}.gltf"
                self.assert_positions(judge("pose", self.convert(file), 0, 1.6),
                                      self.pose(file, "--clip", 0, "--time", 1.6))

    @needs_shared
    @needs_judges
    def test_shared_models_are_valid(self):
        files = [f for f in sorted(MODELS.rglob("*")) if f.suffix in (".gltf", ".glb", ".vrm")]
        self.assert_valid(self.convert_all(files))

    def assert_twins(self, packed, plain, tolerance):
        """Compression reorders and merges vertices, so each is matched with the nearest."""
        written = self.convert(packed)
        self.assertNotIn(b"_compression", written.read_bytes())
        moment = ("--clip", 0, "--time", 0.7)
        ours, theirs = self.pose(packed, *moment), self.pose(plain, *moment)
        self.assertEqual(self.pose(written, *moment), ours)
        for some, others in ((ours, theirs), (theirs, ours)):
            worst = max(min(math.dist(a, b) for b in others) for a in some)
            self.assertLess(worst, tolerance * diagonal(theirs))
        return written

    @needs_judges
    @unittest.skipUnless(shutil.which("gltfpack"), "gltfpack is not installed")
    def test_meshopt_matches_its_plain_twin(self):
        """gltfpack keeps 14 bits of a position, 12 of a rotation and 8 of a weight."""
        files = []
        for name, level in (("joints-listed-child-first", "-c"), ("prop-under-a-joint", "-cc"),
                            ("morph-without-buffer-view", "-cf")):
            plain, packed = DATA / "cases" / f"{name}.gltf", self.scratch / f"{name}.gltf"
            subprocess.run(["gltfpack", "-i", plain, "-o", packed, level, "-af", "100"], check=True,
                           capture_output=True)
            self.assertIn("EXT_meshopt_compression", packed.read_text())
            written = self.assert_twins(packed, plain, 2e-3)
            files.append(written.rename(self.scratch / f"{name}.glb"))
        self.assert_valid(files)

    @needs_shared
    def test_draco_matches_its_plain_twin(self):
        """This file keeps 11 bits or more of a position and 8 of a weight."""
        folder = MODELS / "khronos" / "RiggedSimple"
        self.assert_twins(folder / "glTF-Draco" / "RiggedSimple.gltf", folder / "RiggedSimple.glb",
                          2e-3)


if __name__ == "__main__":
    main()
