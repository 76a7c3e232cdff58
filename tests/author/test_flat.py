"""A primitive without normals is flat, and keeps its vertices' number and order."""
import math

from gltf_builder import Document
from tool import ToolTest, main, read_obj

CORNERS = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [7, 7, 7]]  # the last is in no triangle
TRIANGLES = [(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)]


def normal(a, b, c):
    u, v = ([q - p for p, q in zip(a, end)] for end in (b, c))
    across = [u[i - 2] * v[i - 1] - u[i - 1] * v[i - 2] for i in range(3)]
    return [x / math.hypot(*across) for x in across]


class Flat(ToolTest):
    def setUp(self):
        super().setUp()
        document = Document(nodes=[{"mesh": 0}, {"mesh": 0, "translation": [3, 0, 0]}])
        primitive = document.mesh(CORNERS)
        primitive["indices"] = document.accessor([i for t in TRIANGLES for i in t], "H")
        lift = [[0, 0, 0]] * 2 + [[0.5, 1, 0]] + [[0, 0, 0]] * 2
        primitive["targets"] = [{"POSITION": document.accessor(lift, bounds=True)}]
        document.animate(0, "weights", [0, 1], [0, 1])
        (self.scratch / "spike.gltf").write_text(document.text())

    def check(self, file, time):
        vertices = self.pose(file, "--clip", 0, "--time", time)
        self.assertEqual(len(vertices), 10)
        self.assertEqual(vertices[2], [0.5 * time, 1 + time, 0])
        self.assertEqual(vertices[5:], [[x + 3, y, z] for x, y, z in CORNERS])
        normals = read_obj(self.scratch / "pose.obj", "vn")
        self.assertEqual(len(normals), 10)
        faces = [tuple(int(n) - 1 for n in line.split()[1:])
                 for line in (self.scratch / "pose.obj").read_text().splitlines() if line[0] == "f"]
        self.assertEqual(faces, TRIANGLES + [tuple(v + 5 for v in t) for t in TRIANGLES])
        for vertex in range(4):
            first = next(face for face in faces if vertex in face)
            self.assertLess(math.dist(normals[vertex], normal(*(vertices[v] for v in first))), 2e-3)

    def test_at_rest_and_morphed(self):
        self.check("spike.gltf", 0)
        self.check("spike.gltf", 1)

    def test_through_a_baked_file_and_back(self):
        self.ossa("bake", "spike.gltf", "-o", "spike.ossa")
        self.check("spike.ossa", 1)
        self.ossa("convert", "spike.ossa", "-o", "again.glb")
        self.check("again.glb", 1)


if __name__ == "__main__":
    main()
