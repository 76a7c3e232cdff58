"""Measures the clip "ragdoll" of a .glb file, with a reading of glTF that owes nothing to ossa.

Usage: measure_fall.py FILE.glb...  Lengths are printed as fractions of the character's height.
"""
import json
import re
import struct
import sys
from pathlib import Path

import numpy as np

# A horse's carpus and stifle bend like a knee, and its hock like an elbow.
KNEE = re.compile(r"shin|calf|lower_?leg|(Left|Right)Leg$|leg_lower", re.I)
ELBOW = re.compile(r"fore_?arm|lower_?arm|front_leg_upper|back_leg_ankle", re.I)
HELPER = re.compile(r"twist|ik|pole|roll", re.I)


def read_glb(path):
    data = Path(path).read_bytes()
    size, = struct.unpack_from("<I", data, 12)
    return json.loads(data[20:20 + size]), data[28 + size:]


def write_glb(path, tree, blob):
    text = json.dumps(tree).encode()
    text += b" " * (-len(text) % 4)
    header = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(blob), len(text), b"JSON")
    Path(path).write_bytes(header + text + struct.pack("<I4s", len(blob), b"BIN") + blob)


def local_matrix(node):
    if "matrix" in node:
        return np.reshape(node["matrix"], (4, 4)).T
    *axis, w = node.get("rotation", [0, 0, 0, 1])
    skew = np.cross(np.eye(3), axis)
    matrix = np.eye(4)
    matrix[:3, :3] = (np.eye(3) + 2 * w * skew + 2 * skew @ skew) * node.get("scale", [1, 1, 1])
    matrix[:3, 3] = node.get("translation", [0, 0, 0])
    return matrix


class Fall:
    def __init__(self, path):
        self.tree, self.blob = read_glb(path)
        self.nodes = self.tree["nodes"]
        self.parents = {child: index for index, node in enumerate(self.nodes)
                        for child in node.get("children", [])}
        clip, = (clip for clip in self.tree["animations"] if clip.get("name") == "ragdoll")
        self.times = max((self.array(s["input"])[:, 0] for s in clip["samplers"]), key=len)
        self.tracks = [(c["target"], self.array(clip["samplers"][c["sampler"]]["output"]))
                       for c in clip["channels"]]
        self.rest = self.worlds(None)
        self.frames = [self.worlds(frame) for frame in range(0, len(self.times), 3)]

    def array(self, index):
        accessor = self.tree["accessors"][index]
        view = self.tree["bufferViews"][accessor["bufferView"]]
        kind = np.dtype("bBhH?If"[accessor["componentType"] - 5120])
        width = {"SCALAR": 1, "MAT4": 16}.get(accessor["type"]) or int(accessor["type"][-1])
        start = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        strides = view.get("byteStride", width * kind.itemsize), kind.itemsize
        numbers = np.ndarray((accessor["count"], width), kind, self.blob, start, strides)
        return numbers / np.iinfo(kind).max if accessor.get("normalized") else numbers

    def worlds(self, frame):
        nodes = [dict(node) for node in self.nodes]
        for target, keys in self.tracks if frame is not None else []:
            nodes[target["node"]][target["path"]] = keys[min(frame, len(keys) - 1)].astype(float)
        found = {}

        def world(index):
            if index not in found:
                above = world(self.parents[index]) if index in self.parents else np.eye(4)
                found[index] = above @ local_matrix(nodes[index])
            return found[index]
        return np.array([world(index) for index in range(len(nodes))])

    def surfaces(self):
        """For each primitive: whether it is skinned, its triangles, and each frame's vertices."""
        worlds = np.array([self.rest] + self.frames)
        for index, node in enumerate(self.nodes):
            mesh = self.tree["meshes"][node["mesh"]] if "mesh" in node else {"primitives": []}
            for primitive in mesh["primitives"]:
                attributes = primitive["attributes"]
                points = self.array(attributes["POSITION"])
                triangles = np.arange(len(points))
                if "indices" in primitive:
                    triangles = self.array(primitive["indices"])
                triangles = triangles.reshape(-1, 3)
                triangles = triangles[::1 + len(triangles) // 3000]  # a sample, for speed
                used, triangles = np.unique(triangles, return_inverse=True)
                points = np.c_[points[used], np.ones(len(used))]
                if "skin" in node:
                    skin = self.tree["skins"][node["skin"]]
                    binds = self.array(skin["inverseBindMatrices"]).reshape(-1, 4, 4)
                    palettes = (worlds[:, skin["joints"]] @ binds.transpose(0, 2, 1))[:, :, :3]
                    weights = self.array(attributes["WEIGHTS_0"])[used].astype(float)
                    weights /= weights.sum(1, keepdims=True)
                    slots = self.array(attributes["JOINTS_0"])[used]
                    shares = np.zeros((len(used), len(binds)))
                    np.add.at(shares, (np.arange(len(used))[:, None], slots), weights)
                    spread = (shares[:, :, None] * points[:, None]).reshape(len(used), -1)
                    moved = spread @ palettes.transpose(0, 1, 3, 2).reshape(len(worlds), -1, 3)
                else:
                    moved = [points @ world[index, :3].T for world in worlds]
                yield "skin" in node, triangles.reshape(-1, 3), np.array(moved)

    def bends(self, pattern, sense):
        """Degrees by which each such joint bends the right way, for a figure that faces +Z."""
        for middle, node in enumerate(self.nodes):
            name = node.get("name", "")
            if not pattern.search(name) or HELPER.search(name) or "children" not in node:
                continue
            root = self.parents[middle]
            offsets = self.rest[:, :3, 3] - self.rest[middle, :3, 3]
            end = max(node["children"], key=lambda child: np.linalg.norm(offsets[child]))
            axis = sense * np.cross(-offsets[root], [0, 0, 1])
            axis = np.linalg.solve(self.rest[root, :3, :3], axis)
            for world in self.frames:
                upper, lower = np.diff(world[[root, middle, end], :3, 3], axis=0)
                normal = np.cross(upper, lower)
                sine = np.linalg.norm(normal) * np.sign(normal @ world[root, :3, :3] @ axis)
                yield np.degrees(np.arctan2(sine, upper @ lower))

    def knee_bends(self):
        return self.bends(KNEE, -1)

    def measure(self):
        surfaces = list(self.surfaces())
        body = [surface for surface in surfaces if surface[0]] or surfaces
        points = np.concatenate([moved for _, _, moved in body], axis=1)
        everything = np.concatenate([moved for _, _, moved in surfaces], axis=1)[1:]
        height = np.ptp(points[0, :, 1])
        edges = [np.linalg.norm(moved[:, t] - moved[:, np.roll(t, 1, 1)], axis=3)
                 for _, t, moved in body]
        points = points[1:] / height
        steps = np.linalg.norm(points - points[-1], axis=2).max(1)
        knees, elbows = list(self.knee_bends()), list(self.bends(ELBOW, 1))
        return {"start": points[0, :, 1].min(),
                "deepest": points[:, :, 1].min(),
                "end": points[-1, :, 1].min(),
                "props": everything[-1, :, 1].min() / height,
                "middle": points[-1, :, 1].mean(),
                "top": points[-1, :, 1].max(),
                "stretch": max((edge[1:] - edge[0]).max() for edge in edges) / height,
                "still": self.times[3 * np.flatnonzero(np.r_[1, steps[1:] > 0.002])[-1]],
                "knee": min(knees, default=np.nan),
                "elbow": min(elbows, default=np.nan)}


if __name__ == "__main__":
    for file in sys.argv[1:]:
        figures = (f"{name} {value:.3f}" for name, value in Fall(file).measure().items())
        print(f"{Path(file).stem:16}", *figures, sep="  ")
