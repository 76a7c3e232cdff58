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

    def test_an_override_of_its_own_kind_does_nothing(self):
        """The specification calls it invalid. The blink's morph lifts a vertex by 0.125."""
        document = read(DATA / "gltf/expressive.gltf")
        document["extensions"]["VRMC_vrm"]["expressions"]["preset"]["blink"].update(
            overrideBlink="block")
        document["extras"] = {"ossa": {"curves": [{"name": "blink.expression", "rest": 1}]}}
        self.assert_positions(self.pose(self.save(document))[:1], [[0, 0.125, 0]])

    def test_it_survives_retargeting_baking_and_converting(self):
        self.ossa("retarget", SMILE, "--onto", FACE, "-o", "smiling.glb")
        self.ossa("bake", "smiling.glb", "-o", "smiling.ossa")
        self.ossa("convert", "smiling.ossa", "-o", "back.glb")
        for file in ("smiling.glb", "smiling.ossa", "back.glb"):
            self.assert_smiles(file, "--clip", "wave")


if __name__ == "__main__":
    main()
