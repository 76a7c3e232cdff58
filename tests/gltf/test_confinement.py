"""A model reads only from its own folder, unless --root names another."""
import os

from gltf_builder import TRIANGLE, png, triangle
from gltf_tool import GltfTest
from tool import main

SECRET = b"nobody was meant to read these bytes"  # as long as three positions


class Confinement(GltfTest):
    def setUp(self):
        super().setUp()
        (self.scratch / "model").mkdir()
        self.save(SECRET, "note.txt")

    def model(self, uri):
        return self.save(triangle().text(uri), "model/hero.gltf")

    def assert_refused(self, uri, *flags):
        done = self.ossa("convert", self.model(uri), *flags, "-o", "out.glb", status=1)
        self.assertIn("leads outside the model's folder", done.stderr)
        self.assertIn("--root", done.stderr)
        self.assertFalse((self.scratch / "out.glb").exists())

    def test_no_spelling_climbs_out(self):
        self.save(SECRET, "model-2/note.txt")
        for uri in ("../note.txt", "..\\note.txt", "%2E%2E%2Fnote.txt", "../model/../note.txt",
                    "../model-2/note.txt", "../no-such-file"):
            with self.subTest(uri):
                self.assert_refused(uri)

    def test_no_link_leads_out(self):
        os.symlink("../note.txt", self.scratch / "model" / "rig.bin")
        os.symlink(self.scratch, self.scratch / "model" / "data")
        for uri in ("rig.bin", "data/note.txt", "data/no-such-file"):
            with self.subTest(uri):
                self.assert_refused(uri)

    def test_links_and_detours_within_the_folder_are_followed(self):
        self.save(triangle().data, "model/real.bin")
        os.symlink("real.bin", self.scratch / "model" / "rig.bin")
        os.symlink("model", self.scratch / "alias")
        for uri in ("rig.bin", "../model/real.bin"):
            self.model(uri)
            self.assert_positions(self.pose("alias/hero.gltf"), TRIANGLE)

    def test_root_widens_the_folder_and_no_further(self):
        self.save(triangle().data, "shared/rig.bin")
        self.assert_positions(self.pose(self.model("../shared/rig.bin"), "--root", "shared"),
                              TRIANGLE)
        self.assert_refused("../note.txt", "--root", "shared")

    def test_a_texture_left_out_does_not_stop_the_model(self):
        picture = png([[(1, 2, 3, 4)]])
        self.save(picture, "private.png")
        document = triangle()
        document.update(images=[{"uri": "../private.png"}], textures=[{"source": 0}],
                        materials=[{"emissiveTexture": {"index": 0}}])
        file = self.save(document, "model/hero.gltf")
        self.assertIn("--root", self.ossa("convert", file, "-o", "out.glb").stderr)
        self.assertNotIn(picture, (self.scratch / "out.glb").read_bytes())
        self.assertEqual(self.ossa("convert", file, "--root", ".", "-o", "out.glb").stderr, "")
        self.assertIn(picture, (self.scratch / "out.glb").read_bytes())

    def test_other_formats_are_held_too(self):
        picture = png([[(1, 2, 3, 4)]])
        self.save(picture, "private.png")
        self.save("newmtl skin\nmap_Kd ../private.png\n", "model/hero.mtl")
        file = self.save("mtllib hero.mtl\nusemtl skin\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n",
                         "model/hero.obj")
        self.ossa("convert", file, "-o", "out.glb")
        self.assertNotIn(picture, (self.scratch / "out.glb").read_bytes())


if __name__ == "__main__":
    main()
