"""KHR_meshopt_compression, against meshoptimizer's own encoder and decoder."""
import json
import math
import random
import struct
import subprocess
import unittest
from pathlib import Path

from gltf_builder import TRIANGLE, pack, read, triangle, view_bytes
from gltf_tool import GltfTest
from tool import ROOT, main

NAME = "KHR_meshopt_compression"
needs_encoder = unittest.skipUnless((ROOT / "node_modules" / "meshoptimizer").is_dir(),
                                    "npm's meshoptimizer is not installed: run npm install")


def encode(jobs):
    done = subprocess.run(["node", Path(__file__).with_name("meshopt_encode.js")], check=True,
                          input=json.dumps(jobs), text=True, stdout=subprocess.PIPE)
    return json.loads(done.stdout)


def compress(document, stream, count, stride, **members):
    """Adds a view whose data is in buffer 1, the fallback, and in the stream."""
    packed = document["bufferViews"].pop(document.view(bytes(stream)))
    extension = {**packed, "count": count, "byteStride": stride, "mode": "ATTRIBUTES", **members}
    document["extensionsUsed"] = [NAME]
    return document.add("bufferViews", buffer=1, byteLength=count * stride,
                        extensions={NAME: extension})


class Meshopt(GltfTest):
    def save_with_fallback(self, document, **fallback):
        whole = json.loads(document.text())
        whole["buffers"].append({"byteLength": 36, "extensions": {NAME: {"fallback": True}},
                                 **fallback})
        return self.save(json.dumps(whole))

    def decode_all(self, jobs, **members):
        """Returns what ossa decodes, and what the library does."""
        document, results = triangle(), encode(jobs)
        views = [compress(document, result["stream"], len(result["decoded"]) // job["stride"],
                          job["stride"], **members) for job, result in zip(jobs, results)]
        done = self.ossa("convert", self.save_with_fallback(document), "-o", "out.glb")
        self.assertEqual(done.stderr, "")
        written = read(self.scratch / "out.glb")
        return [(view_bytes(written, view), bytes(result["decoded"]))
                for view, result in zip(views, results)]

    @needs_encoder
    def test_version_1_is_exact(self):
        """Smooth floats, ramps of shorts, rare changes and noise each pick other encodings."""
        chance = random.Random(1)
        sources = [
            (12, pack([[math.sin(i / 50), i * 1e3, 1 + chance.random() / 99] for i in range(700)])),
            (8, pack([[i * 37 % 65536, 65535 - i, i // 9, 7] for i in range(513)], "H")),
            (4, bytes(chance.random() < 0.05 for _ in range(4 * 300))),
            (4, pack([[chance.getrandbits(9) << 13] for _ in range(300)], "I")),
            (64, chance.randbytes(64 * 200)), (256, chance.randbytes(256))]
        jobs = [{"stride": stride, "bytes": list(data)} for stride, data in sources]
        self.assertEqual([ours for ours, _ in self.decode_all(jobs)], [data for _, data in sources])

    @needs_encoder
    def test_colour_filter_is_within_one_step(self):
        chance = random.Random(2)
        colors = [chance.random() for _ in range(400)] + [0] * 4 + [1] * 4
        jobs = [{"colors": colors, "stride": stride, "bits": bits}
                for stride, bits in ((4, 8), (4, 5), (8, 16), (8, 11))]
        for job, pair in zip(jobs, self.decode_all(jobs, filter="COLOR")):
            kind = f"<{len(colors)}{'B' if job['stride'] == 4 else 'H'}"
            ours, theirs = (struct.unpack(kind, data) for data in pair)
            self.assertLessEqual(max(abs(a - b) for a, b in zip(ours, theirs)), 1, job["bits"])

    def test_a_stream_that_cannot_be_decoded_falls_back(self):
        document = triangle()
        document["accessors"][0]["bufferView"] = compress(document, b"\xA7" + bytes(60), 3, 12)
        self.assertIn("a version that ossa does not know",
                      self.ossa("check", self.save_with_fallback(document), status=1).stderr)
        self.save(pack(TRIANGLE), "plain.bin")
        self.assert_positions(self.pose(self.save_with_fallback(document, uri="plain.bin")),
                              TRIANGLE)

    @needs_encoder
    def test_a_fallback_that_is_not_needed_may_be_missing(self):
        document = triangle()
        stream = encode([{"stride": 12, "bytes": list(pack(TRIANGLE))}])[0]["stream"]
        document["accessors"][0]["bufferView"] = compress(document, stream, 3, 12)
        self.assert_positions(self.pose(self.save_with_fallback(document, uri="gone.bin")),
                              TRIANGLE)


if __name__ == "__main__":
    main()
