"""The rules of glTF, and files as exporters and editors leave them."""
import json

from gltf_builder import TRIANGLE, Document, chunk, triangle
from gltf_tool import GltfTest, needs_judges
from samples import SAMPLES
from tool import main, read_obj


class Samples(GltfTest):
    def check(self, file, sample):
        """Returns the warnings."""
        moment = [] if sample.time is None else ["--clip", 0, "--time", sample.time]
        done = self.ossa("pose", file, *moment, "-o", "pose.obj")
        self.assert_positions(read_obj(self.scratch / "pose.obj"), sample.positions)
        return done.stderr

    def test_each_poses_as_worked_out(self):
        for make in SAMPLES:
            with self.subTest(make.__name__):
                sample = make()
                warnings = self.check(self.save(sample.document), sample)
                self.assertIn(sample.warning, warnings)
                self.assertEqual(bool(warnings), bool(sample.warning), warnings)

    @needs_judges
    def test_each_converts_to_a_valid_file_of_the_same_pose(self):
        files = []
        for make in SAMPLES:
            with self.subTest(make.__name__):
                sample, file = make(), self.scratch / f"{make.__name__}.glb"
                self.ossa("convert", self.save(sample.document), "-o", file)
                self.assertEqual(self.check(file, sample), "")
                if len(sample.document["nodes"]) < 1000:  # The validator is quadratic in depth.
                    files.append(file)
        self.assert_valid(files)


class Files(GltfTest):
    def assert_plays(self, content, name="model.gltf"):
        self.assert_positions(self.pose(self.save(content, name)), TRIANGLE)

    def test_byte_order_mark_and_windows_line_ends(self):
        text = json.dumps(json.loads(triangle().text()), indent="\t").replace("\n", "\r\n")
        self.assert_plays("\ufeff" + text + "\r\n")

    def test_content_decides_the_format(self):
        self.assert_plays(triangle().glb(), "binary.gltf")
        self.assert_plays(triangle(), "text.GLB")
        self.assert_plays(triangle().glb(), "avatar")

    def test_glb_padded_with_zeros_and_followed_by_more(self):
        document = triangle()
        document["extras"] = "x" * (-len(document.glb(padding=b"")) % 4 + 1)
        self.assert_plays(document.glb(padding=b"\0", tail=chunk(b"MORE", b"1234")) + b"junk")

    def test_buffer_names(self):
        document = triangle()
        for uri, name in (("my%20rig.bin", "my rig.bin"), ("raw space.bin", "raw space.bin"),
                          ("%E9%AA%A8.bin", "骨.bin"), ("größe.bin", "größe.bin"),
                          ("100%.bin", "100%.bin"), ("50%25.bin", "50%25.bin"),
                          ("a+b#1.bin", "a+b#1.bin"), ("data\\rig.bin", "data/rig.bin"),
                          ("./data/../up.bin", "up.bin")):
            with self.subTest(uri):
                self.save(document.data, name)
                self.assert_plays(document.text(uri))

    def test_missing_texture_is_a_warning(self):
        document = triangle()
        document.update(images=[{"uri": "lost.png"}], textures=[{"source": 0}], materials=[
            {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}])
        self.assertIn("images[0].uri: cannot read", self.ossa("check", self.save(document)).stderr)

    def test_strips_and_fans_keep_their_winding(self):
        """Generated normals show the winding."""
        for mode, corners in ((5, [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]]),
                              (6, [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]])):
            document = Document(nodes=[{"mesh": 0}])
            document.mesh(corners)["mode"] = mode
            self.pose(self.save(document))
            self.assert_positions(read_obj(self.scratch / "pose.obj", "vn"), [[0, 0, 1]] * 4)

    def test_generated_normals_follow_each_morph(self):
        """Lifting one corner by 1 tilts the whole triangle by 45 degrees."""
        document = triangle(weights=[0, 1])
        document["meshes"][0]["primitives"][0]["targets"] = [
            {"POSITION": document.add("accessors", count=3, componentType=5126, type="VEC3",
                                      sparse=document.sparse([corner], [[0, 0, 1]]))}
            for corner in (1, 2)]
        self.pose(self.save(document))
        self.assert_positions(read_obj(self.scratch / "pose.obj", "vn"),
                              [[0, -0.7071, 0.7071]] * 3, 5e-3)


if __name__ == "__main__":
    main()
