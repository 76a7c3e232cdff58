"""VRM's expressions and gaze, in the tool. face.vrm's one morph lifts its first vertex by 0.1."""
from gltf_builder import read, values
from gltf_tool import GltfTest
from tool import DATA, main

FACE, SMILE = DATA / "gltf/face.vrm", DATA / "gltf/smile.vrma"


class Faces(GltfTest):
    def assert_smiles(self, *arguments):
        rest = values(read(FACE), 0)
        lifts = values(read(FACE), 1)
        for time, weight in ((0, 0), (1, 1)):
            self.assert_positions(self.pose(*arguments, "--time", time),
                                  [[a + weight * b for a, b in zip(vertex, lift)]
                                   for vertex, lift in zip(rest, lifts)])

    def test_a_vrma_plays_an_expression(self):
        self.assert_smiles(FACE, "--clips", SMILE, "--clip", "wave")

    def test_it_survives_retargeting_baking_and_converting(self):
        self.ossa("retarget", SMILE, "--onto", FACE, "-o", "smiling.glb")
        self.ossa("bake", "smiling.glb", "-o", "smiling.ossa")
        self.ossa("convert", "smiling.ossa", "-o", "back.glb")
        for file in ("smiling.glb", "smiling.ossa", "back.glb"):
            self.assert_smiles(file, "--clip", "wave")


if __name__ == "__main__":
    main()
