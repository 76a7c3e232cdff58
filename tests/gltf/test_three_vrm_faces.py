"""Expressions and eyes under a VRM animation, with three-vrm as the judge."""
import json
import math
import random
import subprocess
import unittest
from pathlib import Path

from gltf_builder import Document, read
from gltf_tool import GltfTest
from tool import BUILD, DATA, ROOT, main

needs_three_vrm = unittest.skipUnless((ROOT / "node_modules/@pixiv/three-vrm-animation").is_dir(),
                                      "three-vrm is not installed: run npm install")
BODY = read(DATA / "gltf/smile.vrma")
BONES = {name: bone["node"] for name, bone in
         BODY["extensions"]["VRMC_vrm_animation"]["humanoid"]["humanBones"].items()}
OLD_NAMES = {"happy": "joy", "angry": "angry", "sad": "sorrow", "wink": "unknown",
             "blink": "blink", "blinkLeft": "blink_l", "aa": "a", "oh": "o", "lookUp": "lookup",
             "lookDown": "lookdown", "lookLeft": "lookleft", "lookRight": "lookright"}
BINARY = ("angry", "blinkLeft", "oh")
OVERRIDES = {"happy": ("blend", "blend", "block"), "angry": ("block", "none", "blend"),
             "sad": ("blend", "block", "blend"), "wink": ("none", "blend", "blend")}
RANGES = {"HorizontalInner": (50, 0.4), "HorizontalOuter": (70, 0.8), "VerticalDown": (30, 0.6),
          "VerticalUp": (45, 1.2)}
KEY_COUNT = 12
TIMES = [key / 2 + 0.2 * (key % 3 == 0) for key in range(KEY_COUNT - 1)]


def turn(yaw, pitch):
    """The quaternion of a pitch about x and then a yaw about y, in degrees."""
    (sy, cy), (sp, cp) = ((math.sin(a), math.cos(a))
                          for a in (math.radians(yaw / 2), math.radians(pitch / 2)))
    return [cy * sp, sy * cp, -sy * sp, cy * cp]


def grouped(expressions):
    return {"custom": {"wink": expressions.pop("wink")}, "preset": expressions}


def figure(forward):
    """Each expression moves a vertex of its own by a metre. The head and the eyes rest askew."""
    nodes = [{**node, "translation": [x * forward, y, z * forward]}
             for node in BODY["nodes"][:len(BONES)] for x, y, z in [node["translation"]]]
    document = Document(nodes=nodes, scene=0)
    count = len(OLD_NAMES)
    document.mesh([[v, v % 3 // 2, 0] for v in range(count)])["targets"] = [
        {"POSITION": document.accessor([[0, 0, v == moved] for v in range(count)], bounds=True)}
        for moved in range(count)]
    document.mesh([[1, 0, 0], [0, 1, 0], [0, 0, 1]])
    face = document.add("nodes", name="face", mesh=0)
    eyes = {name: document.add("nodes", name=name, mesh=1, rotation=turn(side * 25, 10),
                               translation=[side * forward * 0.03, 0.06, 0])
            for name, side in (("leftEye", 1), ("rightEye", -1))}
    nodes[BONES["head"]].update(children=list(eyes.values()), rotation=turn(40, -70))
    document["scenes"] = [{"nodes": [BONES["hips"], face]}]
    return document, face, {**BONES, **eyes}


def avatar(by_bones, ranges):
    document, face, bones = figure(1)
    expressions = {name: {
        "isBinary": name in BINARY,
        "morphTargetBinds": [{"node": face, "index": index, "weight": 0.75}],
        **dict(zip(("overrideBlink", "overrideLookAt", "overrideMouth"), OVERRIDES.get(name, ())))}
        for index, name in enumerate(OLD_NAMES)}
    maps = {"rangeMap" + name: {"inputMaxValue": most,
                                "outputScale": scale * (30 if by_bones else 1)}
            for name, (most, scale) in ranges.items()}
    document.update(extensionsUsed=["VRMC_vrm"], extensions={"VRMC_vrm": {
        "specVersion": "1.0", "expressions": grouped(expressions),
        "meta": {"name": "figure", "licenseUrl": "https://vrm.dev/licenses/1.0/"},
        "humanoid": {"humanBones": {name: {"node": node} for name, node in bones.items()}},
        "lookAt": {"type": "bone" if by_bones else "expression", **maps,
                   "offsetFromHeadBone": [0.01, 0.05, 0.08]}}})
    return document


def old_avatar(by_bones, ranges):
    document, _, bones = figure(-1)
    groups = [{"name": name, "presetName": preset, "isBinary": name in BINARY,
               "binds": [{"mesh": 0, "index": index, "weight": 75}]}
              for index, (name, preset) in enumerate(OLD_NAMES.items())]
    maps = {"lookAt" + name: {"xRange": most, "yRange": scale * (30 if by_bones else 1),
                              "curve": [0, 0, 0, 1, 1, 1, 1, 0]}
            for name, (most, scale) in ranges.items()}
    document.update(extensionsUsed=["VRM"], extensions={"VRM": {
        "specVersion": "0.0", "meta": {}, "blendShapeMaster": {"blendShapeGroups": groups},
        "humanoid": {"humanBones": [{"bone": name, "node": node} for name, node in bones.items()]},
        "firstPerson": {"lookAtTypeName": "Bone" if by_bones else "BlendShape", **maps,
                        "firstPersonBoneOffset": {"x": 0.01, "y": 0.05, "z": 0.08}}}})
    return document


def performance():
    """Random weights, with the overriding ones often off, and a gaze that passes every range."""
    chance, times = random.Random(1), [key / 2 for key in range(KEY_COUNT)]
    document = Document(nodes=BODY["nodes"][:len(BONES)], scene=0)
    tracks = {name: {"node": document.add("nodes", name=name)}
              for name in OLD_NAMES if not name.startswith("look")}
    for name, track in tracks.items():
        weights = [chance.choice([0, 0, 0, 0.3, 0.6] if name in OVERRIDES else [0.2, 0.8, 1])
                   for _ in times]
        document.animate(track["node"], "translation", times, [[w, 0, 0] for w in weights])
    gaze = document.add("nodes", name="sight")
    document.animate(gaze, "rotation", times,
                     [turn(chance.uniform(-85, 85), chance.uniform(-55, 55)) for _ in times])
    document.update(
        scenes=[{"nodes": [BONES["hips"], *range(len(BONES), gaze + 1)]}],
        extensionsUsed=["VRMC_vrm_animation"],
        extensions={"VRMC_vrm_animation": {**BODY["extensions"]["VRMC_vrm_animation"],
                                           "expressions": grouped(tracks),
                                           "lookAt": {"node": gaze}}})
    return document


def output_of(*command):
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE).stdout


def three_vrm(*arguments):
    return json.loads(output_of("node", Path(__file__).with_name("three_vrm_face.js"), *arguments))


@needs_three_vrm
class ThreeVrm(GltfTest):
    def assert_agrees(self, make, by_bones, prepare=lambda file: file):
        """For bones three-vrm swaps the specification's up and down, so its file does too."""
        swapped = {**RANGES, "VerticalDown": RANGES["VerticalUp"],
                   "VerticalUp": RANGES["VerticalDown"]}
        theirs = self.save(make(by_bones, swapped if by_bones else RANGES).glb(), "theirs.vrm")
        ours = prepare(self.save(make(by_bones, RANGES).glb(), "ours.vrm"))
        clip = self.save(performance().glb(), "clip.vrma")
        poses = three_vrm("play", theirs, clip, *TIMES)
        self.assertEqual(len(poses), len(TIMES))
        for time, expected in zip(TIMES, poses):
            with self.subTest(time=time):
                self.assert_positions(self.pose(ours, "--clips", clip, "--clip", 0, "--time", time),
                                      expected)

    def test_eyes_with_bones(self):
        self.assert_agrees(avatar, by_bones=True)

    def test_eyes_with_expressions(self):
        self.assert_agrees(avatar, by_bones=False)

    def test_the_gaze_at_a_point(self):
        chance = random.Random(2)
        numbers = [middle + chance.uniform(-1, 1) for _ in range(20) for middle in (0, 1.6, 0)]
        for make in (avatar, old_avatar):
            file = self.save(make(True, RANGES).glb(), "avatar.vrm")
            lines = output_of(BUILD / "tests/gltf/test_gltf_face", file, *numbers).splitlines()
            self.assert_positions([list(map(float, line.split())) for line in lines],
                                  three_vrm("look", file, *numbers), 0.01)

    def there_and_back(self, file):
        self.ossa("bake", file, "-o", "first.ossa")
        self.ossa("convert", "first.ossa", "-o", "back.glb")
        self.ossa("bake", "back.glb", "-o", "second.ossa")
        return "second.ossa"

    def test_a_face_that_was_baked_and_converted_back(self):
        self.assert_agrees(avatar, by_bones=True, prepare=self.there_and_back)

    def test_old_eyes_with_bones(self):
        self.assert_agrees(old_avatar, by_bones=True)

    def test_old_eyes_with_expressions(self):
        self.assert_agrees(old_avatar, by_bones=False)


if __name__ == "__main__":
    main()
