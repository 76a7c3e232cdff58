"""Writes small FBX files for the tests, in every form that the reader takes."""
import base64
import struct
import zlib

TICKS = 46186158000
CONSTANT, HOLD_NEXT, LINEAR, USER, AUTO, TCB = 0x2, 0x102, 0x4, 0x408, 0x108, 0x208
SPLINE, CLAMPED, PROGRESSIVE, WEIGHTED = 0x2108, 0x3108, 0x6108, 0x3000408
TRIANGLE = [1, 0, 0, 0, 2, 0, 0, 0, 3]


class Letter(str):
    """A value that is written without quotes."""


class Array:
    def __init__(self, kind, items):
        self.kind, self.items = kind, list(items)


class Name:
    def __init__(self, group, name):
        self.group, self.name = group, name


class Record:
    def __init__(self, name, *values, children=()):
        self.name, self.values, self.children = name, list(values), list(children)

    def add(self, name, *values, children=()):
        self.children.append(Record(name, *values, children=children))
        return self.children[-1]


def text_value(value):
    if isinstance(value, Name):
        value = f"{value.group}::{value.name}"
    if isinstance(value, bytes):
        value = base64.b64encode(value).decode()
    if isinstance(value, str) and not isinstance(value, Letter):
        return '"' + value.replace('"', "&quot;") + '"'
    return str(value)


def as_text(record, version, depth=0):
    values = ",".join(
        text_value(value) if not isinstance(value, Array)
        else "\n,".join(map(str, value.items)) if version < 7000
        else f"*{len(value.items)} {{ a: {','.join(map(str, value.items))} }}"
        for value in record.values)
    inner = "".join(as_text(child, version, depth + 1) for child in record.children)
    tabs = "\t" * depth
    return f"{tabs}{record.name}: {values}" + (f" {{\n{inner}{tabs}}}\n" if inner else "\n")


def binary_value(value, version, order):
    if isinstance(value, Array) and version < 7000:
        return b"".join(binary_value(float(item) if value.kind == "d" else item, version, order)
                        for item in value.items)
    if isinstance(value, Array):
        kind = {"l": "q", "bits": "i"}.get(value.kind, value.kind)
        data = struct.pack(f"{order}{len(value.items)}{kind}", *value.items)
        deflated = len(data) > 64
        data = zlib.compress(data) if deflated else data
        header = struct.pack(order + "III", len(value.items), deflated, len(data))
        return {"bits": "f"}.get(value.kind, value.kind).encode() + header + data
    if isinstance(value, Letter):
        return b"C" + value.encode()
    if isinstance(value, Name):
        value = f"{value.name}\0\1{value.group}"
    if isinstance(value, (str, bytes)):
        kind, data = (b"S", value.encode()) if isinstance(value, str) else (b"R", value)
        return kind + struct.pack(order + "I", len(data)) + data
    kind, code = ("D", "d") if isinstance(value, float) else (
        ("I", "i") if abs(value) < 2**31 else ("L", "q"))
    return kind.encode() + struct.pack(order + code, value)


def as_binary(records, start, version, order):
    header = struct.Struct(order + ("QQQB" if version >= 7500 else "IIIB"))
    out = b""
    for record in records:
        values = b"".join(binary_value(value, version, order) for value in record.values)
        inner_start = start + len(out) + header.size + len(record.name) + len(values)
        inner = as_binary(record.children, inner_start, version, order) if record.children else b""
        out += header.pack(inner_start + len(inner), len(record.values), len(values),
                           len(record.name)) + record.name.encode() + values + inner
    return out + bytes(header.size)


def float_bits(number):
    return struct.unpack("<i", struct.pack("<f", number))[0]


def curve_records(keys, before=None, after=None):
    """A key is a time, a value, flags, and up to three numbers: slopes and weights, or TCB."""
    data = []
    for key in keys:
        first, second, third = (*key[3:], 0, 0, 0)[:3]
        packed = (round(third[0] * 9999) | round(third[1] * 9999) << 16
                  if isinstance(third, tuple) else float_bits(third))
        data += [float_bits(first), float_bits(second), packed, 0]
    records = [Record("KeyTime", Array("l", (round(key[0] * TICKS) for key in keys))),
               Record("KeyValueFloat", Array("f", (key[1] for key in keys))),
               Record("KeyAttrFlags", Array("i", ((*key[2:], LINEAR)[0] for key in keys))),
               Record("KeyAttrDataFloat", Array("bits", data)),
               Record("KeyAttrRefCount", Array("i", [1] * len(keys)))]
    return records + [Record(side, children=[Record("Type", Letter(rule[0])),
                                             Record("Repetition", rule[1])])
                      for side, rule in (("Pre-Extrapolation", before),
                                         ("Post-Extrapolation", after)) if rule]


class Fbx:
    """A file in metres. A property's name may have an underscore for its space."""

    def __init__(self, version=7400, creator="a test", **settings):
        self.version = version
        self.header = Record("FBXHeaderExtension", children=[Record("FBXVersion", version),
                                                             Record("Creator", creator)])
        self.settings = Record("GlobalSettings",
                               children=[self.properties({"UnitScaleFactor": 100.0, **settings})])
        self.objects, self.connections = Record("Objects"), Record("Connections")
        self.takes = Record("Takes", children=[Record("Current", "")])

    def properties(self, values, flags="A"):
        old = self.version < 7000
        return Record("Properties60" if old else "Properties70", children=[
            Record("Property" if old else "P",
                   name.replace("Lcl_", "Lcl "), "", *([] if old else [""]), flags,
                   *(value if isinstance(value, tuple) else [value]))
            for name, value in values.items()])

    def add(self, group, name, subclass, to, children=(), on=None, **properties):
        values = [Name(group, name), subclass]
        if self.version >= 7000:
            values.insert(0, 1000 + len(self.objects.children))
        added = self.objects.add(group, *values, children=[self.properties(properties), *children])
        if to is not False:
            self.connect(added, to, on)
        return added

    def connect(self, source, destination, on=None):
        root = 0 if self.version >= 7000 else Name("Model", "Scene")
        self.connections.add("C" if self.version >= 7000 else "Connect", "OP" if on else "OO",
                             source.values[0], destination.values[0] if destination else root,
                             *([on] if on else []))

    def model(self, name, parent=None, subclass="LimbNode", **properties):
        return self.add("Model", name, subclass, parent, **{"InheritType": 1, **properties})

    def mesh(self, model, points=TRIANGLE, corners=(0, 1, ~2)):
        records = [Record("Vertices", Array("d", points)),
                   Record("PolygonVertexIndex", Array("i", corners))]
        if self.version >= 7000:
            return self.add("Geometry", "", "Mesh", model, records)
        model.children += records
        return model

    def cluster(self, skin, joint, weights, **matrices):
        """`weights` is by vertex, and a matrix is its sixteen numbers, column by column."""
        records = [Record("Indexes", Array("i", weights)),
                   Record("Weights", Array("d", weights.values())),
                   *(Record(name, Array("d", numbers)) for name, numbers in matrices.items())]
        name = f"cluster{len(self.objects.children)}"
        self.connect(joint, self.add("Deformer", name, "Cluster", skin, records))

    def channel(self, geometry, name, shapes, full_weights, percent=0.0):
        """Each shape is its offsets by vertex."""
        deformer = self.add("Deformer", "shapes", "BlendShape", geometry)
        channel = self.add("Deformer", name, "BlendShapeChannel", deformer, [
            Record("DeformPercent", percent), Record("FullWeights", Array("d", full_weights))])
        for offsets in shapes:
            self.add("Geometry", name, "Shape", channel, shape_records(offsets))
        return channel

    def stack(self, name="take", start=0, stop=1):
        return self.add("AnimationStack", name, "", False,
                        LocalStart=round(start * TICKS), LocalStop=round(stop * TICKS))

    def layer(self, stack=None, **properties):
        return self.add("AnimationLayer", "layer", "", stack or self.stack(), **properties)

    def animate(self, layer, target, on, before=None, after=None, **components):
        """A component is a constant, or a list of keys."""
        node = self.add("AnimationCurveNode", "", "", layer, **{
            f"d|{name}": float(value) for name, value in components.items()
            if not isinstance(value, list)})
        self.connect(node, target, on)
        for name, keys in components.items():
            if isinstance(keys, list):
                self.add("AnimationCurve", "", "", node, curve_records(keys, before, after),
                         on=f"d|{name}")

    def data(self, form="text"):
        """The form is "text", or a byte order: "<" or ">"."""
        sections = [self.header, self.settings, self.objects, self.connections, self.takes]
        if form == "text":
            return ("; FBX\n" + "".join(as_text(part, self.version) for part in sections)).encode()
        start = (b"Kaydara FBX Binary  \0\x1a" + bytes([form == ">"]) +
                 struct.pack(form + "I", self.version))
        return start + as_binary(sections, len(start), self.version, form)


def shape_records(offsets):
    return [Record("Indexes", Array("i", offsets)),
            Record("Vertices", Array("d", (x for offset in offsets.values() for x in offset)))]


def layer_element(kind, mapping, name="", **arrays):
    indexed = any(key.endswith("Index") for key in arrays)
    return Record("LayerElement" + kind, 0, children=[
        Record("Name", name), Record("MappingInformationType", mapping),
        Record("ReferenceInformationType", "IndexToDirect" if indexed else "Direct"),
        *(Record(key, Array("i" if key.endswith(("Index", "Materials")) else "d", items))
          for key, items in arrays.items())])


def old_channel(name, *keys):
    """A channel of version 6. A key is a time, a value, and its letters and numbers."""
    values = [value for time, amount, *rest in keys for value in (
        round(time * TICKS), float(amount),
        *(Letter(item) if isinstance(item, str) else float(item) for item in rest))]
    return Record("Channel", name, children=[Record("KeyCount", len(keys)), Record("Key", *values)])
