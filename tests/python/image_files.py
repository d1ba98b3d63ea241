"""An asymmetric volume, and the files that other programs make of it."""

import bz2
import gzip
import io
import lzma
import random
import subprocess
import tarfile
import zipfile

import nibabel
import nrrd
import numpy as np
import pyvista
import tifffile
from PIL import Image


def sample(shape=(12, 19, 70)):
    """Indexed [z, y, x], from 0 to 100. Swapping or flipping any axis changes it."""
    z, y, x = np.indices(shape)
    return ((x * x + 7 * y + 31 * z + x * y) % 101).astype(np.uint8)


def picture(array, kind="PNG", mode=None):
    image = Image.fromarray(array)
    if mode == "P":
        image.putpalette(bytes(range(255, -1, -1)) * 3)
    out = io.BytesIO()
    (image.convert(mode) if mode else image).save(out, kind)
    return out.getvalue()


def slice_files(volume, name="s{}.png", **options):
    """In no order, with the other files that desktops and scanners leave."""
    files = [(name.format(z + 1), picture(layer, **options)) for z, layer in enumerate(volume)]
    random.Random(1).shuffle(files)
    return dict(files) | {"scan.log": b"text", "._s1.png": b"junk"}


def save_files(path, files):
    """A folder, or the archive that the ending names."""
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
    elif ".tar" in path.suffixes:
        with tarfile.open(path, "w:" + path.name.split(".tar")[1].lstrip("."), format=tarfile.GNU_FORMAT) as archive:
            for name, content in files.items():
                entry = tarfile.TarInfo(name)
                entry.size = len(content)
                archive.addfile(entry, io.BytesIO(content))
    else:
        path.mkdir(exist_ok=True)
        for name, content in files.items():
            (path / name).write_bytes(content)


def slices(convert=lambda volume: volume, **options):
    return lambda path, volume: save_files(path, slice_files(convert(volume), **options))


def zstandard(content):
    return subprocess.run(["zstd"], input=content, capture_output=True, check=True).stdout


def with_nrrd(dtype, **header):
    return lambda path, volume: nrrd.write(str(path), volume.astype(dtype), dict(header), index_order="C")


def with_nibabel(dtype, kind=nibabel.Nifti1Image, endian="<", affine=None, unit="unknown"):
    def write(path, volume):
        header = kind.header_class(endianness=endian)
        header.set_data_dtype(dtype)
        header.set_xyzt_units(unit)
        nibabel.save(kind(volume.T.astype(dtype), np.eye(4) if affine is None else affine, header), path)

    return write


def with_tifffile(dtype, **options):
    return lambda path, volume: tifffile.imwrite(path, volume.astype(dtype), photometric="minisblack", **options)


def with_vtk(**options):
    def write(path, volume):
        grid = pyvista.ImageData(dimensions=volume.shape[::-1])
        grid["labels"] = volume.ravel()
        grid.save(path, **options)

    return write


def metaimage(path, volume):
    data = "LOCAL" if path.suffix == ".mha" else path.with_suffix(".raw").name
    size = " ".join(map(str, volume.shape[::-1]))
    header = f"NDims = 3\nDimSize = {size}\nElementSpacing = 2 2 2\nElementType = MET_UCHAR\nElementDataFile = {data}\n"
    path.write_bytes(header.encode() + (volume.tobytes() if data == "LOCAL" else b""))
    path.with_suffix(".raw").write_bytes(volume.tobytes())


def packed(compress, write):
    def write_packed(path, volume):
        write(path.with_suffix(""), volume)
        path.write_bytes(compress(path.with_suffix("").read_bytes()))

    return write_packed


def palabos(path, volume):
    np.savetxt(path, volume.T.ravel(), fmt="%d")


# Names with .raw, .dat or .txt need their size.
WRITERS = {
    "raw.nrrd": with_nrrd("u1", encoding="raw"),
    "gzip.nrrd": with_nrrd(">i2", encoding="gzip", space="RAS", **{"space directions": np.diag([-2.0, 2, 2])}),
    "bzip2.nrrd": with_nrrd("f4", encoding="bzip2", spacings=[2, 2, 2], units=["um"] * 3),
    "text.nrrd": with_nrrd("f8", encoding="ascii"),
    "raw.nhdr": with_nrrd("u1", encoding="raw"),
    "gzip.nhdr": with_nrrd("u8", encoding="gzip"),
    "one.nii": with_nibabel("u1"),
    "big.nii.gz": with_nibabel("i2", endian=">"),
    "two.nii": with_nibabel("f4", nibabel.Nifti2Image),
    "two-big.nii.gz": with_nibabel("i4", nibabel.Nifti2Image, ">"),
    "palabos.dat": palabos,
    "palabos.dat.gz": packed(gzip.compress, palabos),
    "rows.txt": lambda path, volume: np.savetxt(path, volume.T.reshape(-1, len(volume)), newline="\r\n"),
    "binary.dat": lambda path, volume: volume.tofile(path),
    "a.raw.xz": packed(lzma.compress, lambda path, volume: volume.tofile(path)),
    "a.raw.zst": packed(zstandard, lambda path, volume: volume.tofile(path)),
    "a.npy.zst": packed(zstandard, np.save),
    "a.npy.bz2": packed(bz2.compress, np.save),
    "a.npy": np.save,
    "a.npz": np.savez_compressed,
    "a.mha": metaimage,
    "a.mhd": metaimage,
    "zlib.vti": with_vtk(),
    "text.vti": with_vtk(binary=False),
    "a.vti.gz": packed(gzip.compress, with_vtk()),
    "plain.tif": with_tifffile("u1"),
    "imagej.tif": with_tifffile(
        "u2", imagej=True, resolution=(2, 2), metadata={"unit": "um", "axes": "ZYX", "spacing": 0.5}
    ),
    "tiled.tif": with_tifffile("f4", tile=(16, 16), compression="zlib", bigtiff=True),
    "png": slices(),
    "png-16-bit": slices(lambda volume: volume.astype("u2"), name="Rock_2um_{:04}_c1.PNG"),
    "png-palette": slices(mode="P"),
    "png-rgba": slices(mode="RGBA"),
    "tiff": slices(name="s{}.tif", kind="TIFF"),
    "png.zip": slices(name="rock/s{}.png"),
    "png.tar.gz": slices(),
    "tiff.tar": slices(name="{}.tiff", kind="TIFF"),
    "tiff.tar.xz": slices(name="s{}.tif", kind="TIFF"),
}
