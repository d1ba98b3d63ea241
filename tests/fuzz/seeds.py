"""Writes the fuzzers' first inputs into the folder that is named."""

import gzip
import re
import struct
import sys
import tempfile
from pathlib import Path

import pyvista
from image_files import WRITERS, picture, sample

ROOT = Path(__file__).resolve().parents[2]


def with_ending(name, content):
    return name[name.index(".") :].encode() + b"\n" + content


def images(scratch):
    for name, write in WRITERS.items():
        if "." in name:
            write(scratch / name, sample((3, 5, 7)))
            content = (scratch / name).read_bytes()
            if name.endswith(("hd", "hdr")):
                content = re.sub(rb"[\w-]+\.raw", b"data.raw", content)
            yield with_ending(name, content)
    for mode in ("L", "1", "P", "RGBA"):
        yield with_ending("a.png", picture(sample((1, 5, 7))[0], mode=mode))


def surfaces(scratch):
    cube = pyvista.Cube().clean()
    for name, mesh in {"a.stl": cube, "a.vtp": cube, "b.vtp": cube.triangulate().strip(), "a.obj": cube}.items():
        for binary in (True, False):
            mesh.save(scratch / name, binary=binary)
            yield with_ending(name, (scratch / name).read_bytes())
    yield with_ending("a.obj.gz", gzip.compress(b"v 0 0 0\nv 2 0 0\nv 1 1 0\nv 2 2 0\nv 0 2 0\nf 1/1 2 3 \\\n-2 -1\n"))


def tables(_):
    dump = "ITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS pp pp pp\n0 4\n0 4\n0 4\nITEM: ATOMS id xs ys zs radius\n"
    for text in (
        "t [ms];Q [mL/s]\r\n0;1,5\r\n400;2,25\r\n800;1,5\r\n",
        "# a title\nphase flow_ml_s\n0 1\n0.25 2e0\n0.5 -1\n0.75 1\n",
        ',time,Q\n,s,"L/min"\n0,0.0,1\n1,0.3,2\n2,0.6,1.5 # note\n',
        "x [mm],y [mm],z [mm],Diameter (um)\n0,1,2,300\n1.5,2,-3,400\n",
        "1\t0.5\t1\t2\n2\t1.5\t1\t2\n",
        dump + "1 0.1 0.2 0.3 0.5\n2 0.5 0.5 0.5 0.5\n",
    ):
        for encoding in ("utf-8", "utf-16"):
            yield with_ending("a.csv", text.encode(encoding))


def cases(_):
    texts = [re.sub(r"[\w/]+\.(csv|raw\.gz|stl)", "data", path.read_text()) for path in ROOT.glob("cases/*.yaml")]
    texts.append(
        "study: permeability\ngeometry:\n  <<: &a {image: data, size: [7, 5, 3]}\n  fluid_value: {below: otsu}\n"
        "  voxel_size: [5.345 µm, 5.345e-6 m, 0.01mm]\n  plug: {axis: z, diameter: 4 voxels, centre: [3, 2.5]}\n"
        "fluid: {viscosity: 3.5 mPa·s}\n"
    )
    return (with_ending("a.yaml", text.encode()) for text in texts)


def checkpoints(_):
    def counted(content):
        return struct.pack("<Q", len(content)) + content

    head = b"Pumice checkpoint\n\0\0" + struct.pack("<I", 1)
    values = struct.pack("<Qd", 1, 0.5) + counted(b"one") + struct.pack("<QQiiQ", 1, 2, 7, 8, 1) + counted(b"text")
    buffer = struct.pack("<Qff", 2, 1, 2)
    index = struct.pack("<Q", 2) + counted(b"values") + struct.pack("<Q", len(head))
    index += counted(b"buffer") + struct.pack("<Q", len(head + values))
    yield head + values + buffer + index + struct.pack("<Q", len(head + values + buffer))


if __name__ == "__main__":
    for target in (images, surfaces, tables, cases, checkpoints):
        folder = Path(sys.argv[1]) / target.__name__
        folder.mkdir(parents=True)
        with tempfile.TemporaryDirectory() as scratch_folder:
            for number, seed in enumerate(target(Path(scratch_folder))):
                (folder / str(number)).write_bytes(seed)
