"""What the tests of the FBX reader share."""
import numpy as np
from fbx_writer import TRIANGLE, Fbx
from scene_tool import SceneTest

FORMS = ("text", "<", ">")
POINTS = np.reshape(TRIANGLE, (3, 3))


def turn(axis, degrees):
    c, s = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    i, j = ("XYZ".index(axis) + 1) % 3, ("XYZ".index(axis) + 2) % 3
    matrix = np.eye(4)
    matrix[[i, i, j, j], [i, j, i, j]] = c, -s, s, c
    return matrix


def euler(angles, order="XYZ"):
    first, second, third = (turn(axis, angles["XYZ".index(axis)]) for axis in order)
    return third @ second @ first


def move(offset):
    matrix = np.eye(4)
    matrix[:3, 3] = offset
    return matrix


def stretch(factors):
    return np.diag([*factors, 1.0])


def apply(matrix, points=POINTS):
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def triangle(version=7400, **properties):
    """A file with one triangle, its model and its geometry."""
    fbx = Fbx(version)
    model = fbx.model("tri", None, "Mesh", **properties)
    return fbx, model, fbx.mesh(model)


class FbxTest(SceneTest):
    def save(self, fbx, form="text"):
        return self.write("file.fbx", fbx.data(form))
