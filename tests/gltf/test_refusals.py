"""Broken files, and files past the limits: exit 1 and a message that names the place."""
import os
import struct

from gltf_builder import read, triangle
from gltf_tool import GltfTest
from tool import DATA, main

# A change to everything.gltf, as a path and a value (None removes it), and the message.
CHANGES = [
    ("asset", None, "asset: is missing"),
    ("asset/version", "1.0", "asset.version: glTF 1.0, but only 2 is read"),
    ("asset/minVersion", "2.1", "asset.minVersion"),
    ("extensionsRequired", ["VENDOR_notes"], "extensionsRequired[0]: this build of ossa does not"),
    ("buffers/0/byteLength", 99999, "buffers[0]: the data is cut short"),
    ("buffers/0/uri", "data:;base64,AA*A", "buffers[0].uri: it has a character that is not base64"),
    ("buffers/0/uri", None, "bufferViews[0]: buffers[0] has no data"),
    ("bufferViews/0/byteOffset", 2**32 - 100, "bufferViews[0]: 144 bytes from offset"),
    ("bufferViews/0/byteOffset", -4, "bufferViews[0].byteOffset: -4 is not a whole number"),
    ("bufferViews/0/byteStride", 8, "accessors[0]: elements of 12 bytes do not fit the stride"),
    ("accessors/0/count", 7, "accessors[0]: 7 elements need 156 bytes"),
    ("accessors/0/count", 2.5, "accessors[0].count: 2.5 is not a whole number"),
    ("accessors/0/componentType", 5124, "accessors[0].componentType"),
    ("accessors/0/type", "VEC2", "attributes.POSITION: accessors[0] is VEC2, not VEC3"),
    ("accessors/1/count", 5, "attributes.NORMAL: accessors[1] has 5 elements for 6 vertices"),
    ("accessors/8/count", 5, "accessors[8].sparse.indices: index 5 is out of range"),
    ("meshes/0/primitives/0/attributes/WEIGHTS_0", None, "attributes.WEIGHTS_0: is missing"),
    ("meshes/0/primitives/0/indices", 7, "primitives[0].indices: triangle 1 uses vertex 6"),
    ("meshes/1/primitives/1/indices", 7, "primitives[1].indices: element 3 uses vertex 4"),
    ("meshes/0/primitives/0/material", 2, "primitives[0].material: index 2 is out of range"),
    ("meshes/0/primitives/0/mode", 7, "primitives[0].mode"),
    ("nodes", {}, "nodes: expected an array but found an object"),
    ("nodes/0/children", [2], "nodes[1].children[1]: nodes[2] is already a child of nodes[0]"),
    ("nodes/0/children", [0], "nodes[0]: it is its own ancestor"),
    ("nodes/0/skin", 1, "nodes[0].skin: index 1 is out of range"),
    ("nodes/2/translation", [0, 1], "nodes[2].translation: expected 3 numbers but found 2"),
    ("nodes/2/translation", [0, None, 0], "nodes[2].translation[1]: expected a number"),
    ("nodes/2/translation", [0, 1e39, 0], "nodes[2].translation[1]: 1e+39 is too large"),
    ("scene", 2, "scene: index 2 is out of range"),
    ("skins/0/joints", [1, 2, 6], "skins[0].inverseBindMatrices: 2 matrices for 3 joints"),
    ("skins/0/joints", [1, 99], "skins[0].joints[1]: index 99 is out of range"),
    ("animations/0/channels/0/sampler", 3, "animations[0].channels[0].sampler: index 3"),
    ("animations/0/samplers/0/input", 7, "animations[0].samplers[0]: 6 times but 2 values"),
    ("animations/0/samplers/0/interpolation", "BEZIER", "samplers[0].interpolation: \"BEZIER\""),
    ("animations/0/extras/ossa/events/0/time", "soon", "extras.ossa.events[0].time: expected a"),
]


class Refusals(GltfTest):
    def assert_refused(self, content, message):
        self.assertIn(message, self.ossa("check", self.save(content), status=1).stderr)

    def test_each_change_is_named(self):
        for path, value, message in CHANGES:
            with self.subTest(path, value=value):
                holder = document = read(DATA / "gltf" / "everything.gltf")
                *steps, last = (int(step) if step.isdigit() else step for step in path.split("/"))
                for step in steps:
                    holder = holder[step]
                holder[last] = value
                if value is None:
                    del holder[last]
                self.assert_refused(document, message)

    def test_times_that_go_back(self):
        document = triangle()
        document.animate(0, "scale", [0, 2, 1], [[1, 1, 1]] * 3)
        self.assert_refused(document, "channels[0]: key 2 is at 1 s, before key 1 at 2 s")

    def test_what_is_no_gltf(self):
        text, glb = triangle().text(), triangle().glb()
        for content, message in (
                ("", "the file is empty"),
                (text.replace(", ", ",\n,", 1), "JSON line 2, column 1"),
                (text.encode("utf-16"), "is it UTF-16?"),
                ("version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
                (glb[:-1], "GLB header: the file is cut short"),
                (glb[:4] + struct.pack("<I", 1) + glb[8:], "GLB header: version 1"),
                (glb[:12] + struct.pack("<I", 2**32 - 4) + glb[16:], "GLB chunk 0: its")):
            with self.subTest(message):
                self.assert_refused(content, message)

    def test_buffer_that_is_a_pipe_does_not_wait(self):
        os.mkfifo(self.scratch / "pipe.bin")
        self.assert_refused(triangle().text("pipe.bin"), "Not a regular file")

    def test_file_of_two_gibibytes(self):
        file = self.save(triangle())
        os.truncate(file, 2**31)
        self.assertIn("limit of 2 GiB", self.ossa("check", file, status=1).stderr)

    def test_deep_json(self):
        self.assert_refused('{"extras":' + "[" * 10**6, "limit of 2048 levels")

    def test_too_many_json_values(self):
        self.assert_refused('{"nodes":[' + "{}," * 2**23 + "{}]}", "limit of 16777216 values")

    def test_names_cannot_steer_the_terminal(self):
        done = self.ossa("check", self.save(triangle().text("\x1b[2J.bin")), status=1)
        self.assertIn("?[2J.bin", done.stderr)


if __name__ == "__main__":
    main()
