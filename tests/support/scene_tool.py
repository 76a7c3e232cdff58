"""For tests that write a file, and ask the tool what it read."""
import json
import struct

import numpy as np
from tool import ToolTest

PNG = bytes.fromhex("89504e470d0a1a0a0000000d49484452000000010000000108060000001f15c489"
                    "0000000d4944415478da63fccfc0f01f00050502005fc8f1d20000000049454e44ae426082")


class Glb:
    def __init__(self, data):
        length = struct.unpack_from("<I", data, 12)[0]
        self.json, self.binary = json.loads(data[20:20 + length]), data[28 + length:]

    def accessor(self, index):
        accessor = self.json["accessors"][index]
        view = self.json["bufferViews"][accessor["bufferView"]]
        kind = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}[accessor["componentType"]]
        width = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}[accessor["type"]]
        start = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        return np.frombuffer(self.binary, kind, accessor["count"] * width, start).reshape(-1, width)

    def primitives(self):
        return [primitive for mesh in self.json["meshes"] for primitive in mesh["primitives"]]

    def attribute(self, name, primitive=0):
        return self.accessor(self.primitives()[primitive]["attributes"][name])

    def areas(self):
        """Each triangle's area, along its normal."""
        corners = np.concatenate([
            self.accessor(part["attributes"]["POSITION"])[self.accessor(part["indices"]).ravel()]
            for part in self.primitives()]).reshape(-1, 3, 3)
        return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2


class SceneTest(ToolTest):
    def write(self, name, content):
        path = self.scratch / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def check_pose(self, file, expected, time=None, clip=0, atol=1e-3):
        moment = [] if time is None else ["--clip", clip, "--time", time]
        np.testing.assert_allclose(self.pose(file, *moment), expected, atol=atol,
                                   err_msg=f"at {time}")

    def info(self, file):
        return json.loads(self.ossa("info", file, "--json").stdout)

    def names(self, file, kind):
        return [item["name"] for item in self.info(file)[kind]]

    def glb(self, file):
        self.ossa("convert", file, "-o", "out.glb")
        return Glb((self.scratch / "out.glb").read_bytes())

    def warnings(self, file):
        return self.ossa("info", file).stderr

    def check_refused(self, file, message):
        self.assertRegex(self.ossa("info", file, status=1).stderr, message)
