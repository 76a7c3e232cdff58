"""Fits a skeleton to the MakeHuman body, from the cubes that mark its joints in base.obj.

    makehuman.py base.obj skeleton.gltf
"""
import json
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

METRES = 0.1  # in one of the file's units

# Each chain is its parent, and then the name and marker of each joint.
TRUNK = [(None, [("hips", "pelvis"), ("spine", "spine-4"), ("spine_2", "spine-2"),
                 ("chest", "spine-1"), ("neck", "neck"), ("head", "head")])]
FINGERS = ["thumb", "index", "middle", "ring", "little"]


def side_chains(side):
    chains = [("hips", [("upper_leg", "upper-leg"), ("lower_leg", "knee"), ("foot", "ankle"),
                        ("toes", "foot-1")]),
              ("chest", [("shoulder", "clavicle"), ("upper_arm", "shoulder"),
                         ("lower_arm", "elbow"), ("hand", "hand")])]
    chains += [(f"{side}_hand", [(f"{name}_{n}", f"finger-{f + 1}-{n}") for n in (1, 2, 3)])
               for f, name in enumerate(FINGERS)]
    return [(parent, [(f"{side}_{name}", f"{side[0]}-{marker}") for name, marker in joints])
            for parent, joints in chains]


def read_markers(path):
    points, groups, group = [], defaultdict(set), None
    for kind, *words in filter(None, map(str.split, Path(path).read_text().splitlines())):
        if kind == "v":
            points.append(words[:3])
        elif kind == "g":
            group = words[0]
        elif kind == "f":
            groups[group].update(int(word.split("/")[0]) - 1 for word in words)
    points = np.array(points, float) * METRES
    return {name: points[list(vertices)].mean(0) for name, vertices in groups.items()}


def write_skeleton(base, path):
    markers, nodes, placed = read_markers(base), [], {}
    for parent, joints in TRUNK + side_chains("left") + side_chains("right"):
        for name, marker in joints:
            position = markers["joint-" + marker]
            above, origin = placed.get(parent, ({}, 0))
            above.setdefault("children", []).append(len(nodes))
            nodes.append({"name": name, "translation": list(position - origin)})
            placed[name], parent = (nodes[-1], position), name
    Path(path).write_text(json.dumps(
        {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": nodes}))


if __name__ == "__main__":
    write_skeleton(*sys.argv[1:])
