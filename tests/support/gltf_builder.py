"""Builds small glTF files for tests, and takes written ones apart."""
import base64
import json
import struct
import zlib
from pathlib import Path

COMPONENTS = {"b": 5120, "B": 5121, "h": 5122, "H": 5123, "I": 5125, "f": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
TRIANGLE = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]


def pack(rows, kind="f"):
    return b"".join(struct.pack(f"<{len(row)}{kind}", *row) for row in rows)


class Document(dict):
    """The JSON itself, with the bytes of its one buffer beside it."""

    def __init__(self, **members):
        super().__init__(asset={"version": "2.0"}, **members)
        self.data = b""

    def add(self, key, **item):
        self.setdefault(key, []).append(item)
        return len(self[key]) - 1

    def view(self, data, **members):
        offset = len(self.data)
        self.data += data + bytes(-len(data) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=offset, byteLength=len(data), **members)

    def accessor(self, rows, kind="f", bounds=False, **members):
        rows = [row if isinstance(row, (list, tuple)) else [row] for row in rows]
        if bounds:
            members.update(min=list(map(min, zip(*rows))), max=list(map(max, zip(*rows))))
        return self.add("accessors", bufferView=self.view(pack(rows, kind)), count=len(rows),
                        componentType=COMPONENTS[kind], type=TYPES[len(rows[0])], **members)

    def sparse(self, indices, rows):
        return {"count": len(indices), "values": {"bufferView": self.view(pack(rows))},
                "indices": {"bufferView": self.view(pack([indices], "H")), "componentType": 5123}}

    def mesh(self, positions=TRIANGLE, **attributes):
        """Adds a mesh of one primitive, and returns the primitive."""
        attributes["POSITION"] = self.accessor(positions, bounds=True)
        primitive = {"attributes": attributes}
        self.add("meshes", primitives=[primitive])
        return primitive

    def animate(self, node, path, times, values, interpolation="LINEAR", kind="f", **members):
        """Adds a channel to the last animation."""
        animation = self.setdefault("animations", [{}])[-1]
        samplers = animation.setdefault("samplers", [])
        animation.setdefault("channels", []).append(
            {"sampler": len(samplers), "target": {"node": node, "path": path}})
        samplers.append({"input": self.accessor(times, bounds=True), "interpolation": interpolation,
                         "output": self.accessor(values, kind, **members)})

    def point(self, pointer, *keys, **members):
        """Like animate, through KHR_animation_pointer."""
        self.animate(0, "pointer", *keys, **members)
        self["animations"][-1]["channels"][-1]["target"] = {
            "path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}}
        self["extensionsUsed"] = sorted({*self.get("extensionsUsed", []), "KHR_animation_pointer"})

    def text(self, uri=None):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        buffers = {"buffers": [{"byteLength": len(self.data), "uri": uri}]} if self.data else {}
        return json.dumps({**buffers, **self}, ensure_ascii=False)

    def glb(self, padding=b" ", tail=b""):
        text = json.dumps({"buffers": [{"byteLength": len(self.data)}], **self}).encode()
        chunks = chunk(b"JSON", text + padding * (-len(text) % 4))
        chunks += chunk(b"BIN\0", self.data) + tail
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def chunk(tag, data):
    return struct.pack("<I4s", len(data), tag) + data


def triangle(**node):
    document = Document(nodes=[{"mesh": 0, **node}])
    document.mesh()
    return document


def skinned(joints, weights, nodes=None, skin=(1, 2)):
    """The triangle, on joints that move it by 10 along x and along y."""
    document = Document(skins=[{"joints": list(skin)}], nodes=nodes or [
        {"mesh": 0, "skin": 0}, {"translation": [10, 0, 0]}, {"translation": [0, 10, 0]},
        {"children": [1, 2]}])
    document.mesh(JOINTS_0=document.accessor([joints] * 3, "H"),
                  WEIGHTS_0=document.accessor([weights] * 3))
    return document


def read(path):
    """A .glb, or a .gltf with an embedded buffer."""
    raw = Path(path).read_bytes()
    document = Document()
    if raw[:4] == b"glTF":
        size, = struct.unpack_from("<I", raw, 12)
        document.update(json.loads(raw[20:20 + size]))
        document.data = raw[28 + size:]
    else:
        document.update(json.loads(raw))
        document.data = base64.b64decode(document["buffers"][0]["uri"].split(",")[1])
    return document


def view_bytes(document, index):
    view = document["bufferViews"][index]
    return document.data[view.get("byteOffset", 0):][:view["byteLength"]]


def values(document, index):
    """The rows of an accessor of floats that is not sparse."""
    accessor = document["accessors"][index]
    width = next(width for width, name in TYPES.items() if name == accessor["type"])
    stride = document["bufferViews"][accessor["bufferView"]].get("byteStride", 4 * width)
    data = view_bytes(document, accessor["bufferView"])[accessor.get("byteOffset", 0):]
    return [list(struct.unpack_from(f"<{width}f", data, row * stride))
            for row in range(accessor["count"])]


def png(rows):
    """An image of these rows of RGBA pixels."""
    def part(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    pixels = b"".join(b"\0" + pack(row, "B") for row in rows)
    header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        map(part, (b"IHDR" + header, b"IDAT" + zlib.compress(pixels), b"IEND")))
