"""Files that other programs wrote give back the array that they were given, or a refusal with its cause."""

import gzip
import os
import struct
import subprocess
import zlib
from pathlib import Path

import nibabel
import numpy as np
import pytest
from image_files import WRITERS, picture, sample, save_files, slice_files

VOLUME = sample()
SIZE = ["--input-size", *map(str, VOLUME.shape[::-1])]


def convert(path, *options):
    output = path.parent / "read.npy"
    command = [os.environ["PUMICE_PROGRAM"], "post", "transpose", "--order", "zyx", path, "--output", output, *options]
    done = subprocess.run([*command, "--overwrite"], check=False, capture_output=True, text=True, errors="replace")
    return done, output


def read(path, *options):
    done, output = convert(path, *options)
    assert done.returncode == 0, done.stderr
    return np.load(output)


def refusal(path, *options):
    done, _ = convert(path, *options)
    assert done.returncode == 2, done.stderr
    assert path.name in done.stderr
    return done.stderr


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_volume_and_is_refused_when_cut_short(tmp_path, name):
    path = tmp_path / name
    WRITERS[name](path, VOLUME)
    size = SIZE if {".raw", ".dat", ".txt"} & set(path.suffixes) else []
    found = read(path, *size)
    assert np.array_equal(found[..., 0] if "rgba" in name else found, VOLUME)
    if path.is_file() and path.suffix not in (".nhdr", ".mhd"):
        whole = path.read_bytes()
        for length in (20, len(whole) // 3, len(whole) * 2 // 3):
            path.write_bytes(whole[:length])
            refusal(path, *size)


def test_200_slices_of_one_bit_are_zeros_and_ones_in_natural_order(tmp_path):
    bits = sample((200, 9, 13)) < 40
    save_files(tmp_path / "bits", slice_files(bits))
    assert np.array_equal(read(tmp_path / "bits"), bits)


@pytest.mark.parametrize("name", ["scan", "scan.zip"])
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"s7.png": None}, "slice 7 is missing, between s6.png and s8.png"),
        ({"s07.png": picture(VOLUME[0])}, "the same number"),
        ({"preview.png": picture(VOLUME[0])}, "s1.png and preview.png"),
        ({"s7.png": picture(VOLUME[0].T)}, "s7.png: holds 19 x 70"),
        ({"s7.png": picture(VOLUME[0] < 40)}, "bit depth"),
        ({"s7.png": picture(VOLUME[0], mode="P")}, "palette"),
        ({"s7.png": picture(VOLUME[0])[:-30]}, "s7.png: the file is truncated"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_faulty_series_is_refused(tmp_path, name, change, cause):
    save_files(tmp_path / name, {file: data for file, data in (slice_files(VOLUME) | change).items() if data})
    assert cause in refusal(tmp_path / name)


def test_member_chooses_one_series_of_several(tmp_path):
    save_files(tmp_path / "a.zip", slice_files(VOLUME, "grey/s{}.png") | slice_files(VOLUME // 50, "labels/s{}.png"))
    assert "differ in more than a number" in refusal(tmp_path / "a.zip")
    assert np.array_equal(read(tmp_path / "a.zip", "--member", "labels"), VOLUME // 50)
    save_files(tmp_path / "b", slice_files(VOLUME, "z{}_c1.png") | slice_files(VOLUME // 50, "z{}_c2.png"))
    assert "a second number" in refusal(tmp_path / "b")
    assert np.array_equal(read(tmp_path / "b", "--member", "*_c2.png"), VOLUME // 50)


def test_a_preview_beside_a_stack_is_passed_over_and_a_second_stack_is_not(tmp_path):
    WRITERS["plain.tif"](tmp_path / "a.tif", VOLUME)
    stack = (tmp_path / "a.tif").read_bytes()
    save_files(tmp_path / "a.zip", {"a.png": picture(VOLUME[0]), "a1.tif": stack})
    assert np.array_equal(read(tmp_path / "a.zip"), VOLUME)
    save_files(tmp_path / "b.zip", {"a1.tif": stack, "a2.tif": stack})
    assert "both a1.tif and a2.tif" in refusal(tmp_path / "b.zip")


def test_text_follows_a_given_order_and_must_have_one_number_a_voxel(tmp_path):
    path = tmp_path / "a.dat"
    np.savetxt(path, VOLUME.ravel().astype(int) - 1, fmt="%d")
    assert np.array_equal(read(path, *SIZE, "--input-order", "zyx", "--input-type", "int8"), VOLUME.astype(int) - 1)
    assert "value 1 is `-1`" in refusal(path, *SIZE)
    assert "holds 15960" in refusal(path, "--input-size", "70", "19", "11", "--input-type", "int8")
    assert "holds 15960" in refusal(path, "--input-size", "900", "900", "900")


def test_nifti_values_are_rescaled_as_the_header_says(tmp_path):
    image = nibabel.Nifti1Image(VOLUME.T, np.eye(4))
    image.header.set_slope_inter(2.5, -1024)
    nibabel.save(image, tmp_path / "ct.nii.gz")
    assert np.array_equal(read(tmp_path / "ct.nii.gz"), 2.5 * VOLUME - 1024)


def test_series_in_time_and_sheared_voxels_are_refused(tmp_path):
    nibabel.save(nibabel.Nifti1Image(np.stack([VOLUME, VOLUME], axis=-1), np.eye(4)), tmp_path / "a.nii")
    assert "several times" in refusal(tmp_path / "a.nii")
    WRITERS["raw.nrrd"](tmp_path / "a.nrrd", np.stack([VOLUME, VOLUME]))
    assert "one time or channel" in refusal(tmp_path / "a.nrrd")
    nibabel.save(nibabel.Nifti1Image(VOLUME, np.eye(4) + np.diag([0, 0.3, 0], 1)), tmp_path / "b.nii")
    assert "sheared" in refusal(tmp_path / "b.nii")


def test_a_detached_nrrd_header_skips_lines_and_bytes(tmp_path):
    header = "NRRD0004\r\n# a note\r\ntype: unsigned char\r\ndimension: 3\r\nsizes: 70 19 12\r\nmine:=a: b\r\n"
    (tmp_path / "a b.raw").write_bytes(b"title\nxyz" + VOLUME.tobytes())
    for skips in ("line skip: 1\r\nbyteskip: 3\r\n", "byte skip: -1\r\n"):
        (tmp_path / "a.nhdr").write_text(header + skips + "encoding: raw\r\ndata file: a b.raw")
        assert np.array_equal(read(tmp_path / "a.nhdr"), VOLUME)


def huge_png():
    header = b"IHDR" + struct.pack(">II", 60000, 60000) + picture(VOLUME[0])[24:29]
    return picture(VOLUME[0])[:12] + header + struct.pack(">I", zlib.crc32(header)) + picture(VOLUME[0])[33:]


HUGE_NRRD = b"NRRD0004\ntype: uchar\ndimension: 3\nsizes: 9000 9000 9000\nencoding: %s\n\n"
HUGE_VTI = (
    b'<VTKFile><ImageData><Piece Extent="0 9000 0 9000 0 9000"><PointData>'
    b'<DataArray type="UInt8" format="ascii">1</DataArray></PointData></Piece></ImageData></VTKFile>'
)
BOASTS = {
    "raw.nrrd": (HUGE_NRRD % b"raw" + b"123", "the file holds 3"),
    "gzip.nrrd": (HUGE_NRRD % b"gzip" + gzip.compress(b"123"), "the file holds 3"),
    "text.nrrd": (HUGE_NRRD % b"text" + b"1 2 3", "the text holds 3"),
    "long.nrrd": (b"NRRD0004\n" + b"# a note\n" * 200_000, "a header may have"),
    "a.png": (huge_png(), "cannot hold"),
    "a.vti": (HUGE_VTI, "than it can hold"),
    "deep.vti": (b"<a>" * 100, "32 levels deep"),
}


@pytest.mark.parametrize("name", BOASTS)
def test_a_header_that_claims_more_than_the_file_holds_is_bad_input(tmp_path, name):
    content, cause = BOASTS[name]
    (tmp_path / name).write_bytes(content)
    assert cause in refusal(tmp_path / name)


@pytest.mark.parametrize("name", ["plain.tif", "one.nii", "raw.nrrd", "a.png"])
def test_a_file_that_unpacks_past_its_volume_is_refused(tmp_path, name):
    WRITERS.get(name, lambda path, volume: path.write_bytes(picture(volume[0])))(tmp_path / name, VOLUME)
    path = Path(f"{tmp_path / name}.gz")
    path.write_bytes(gzip.compress((tmp_path / name).read_bytes()) + gzip.compress(bytes(1 << 20)) * 20)
    assert any(cause in refusal(path) for cause in ("unpacks to far more", "but the file holds"))


def test_a_new_case_describes_a_folder_of_slices(tmp_path):
    WRITERS["png"](tmp_path / "scan", VOLUME)
    command = [os.environ["PUMICE_PROGRAM"], "new", "permeability", f"{tmp_path}/scan/"]
    assert "70 x 19 x 12 voxels" in subprocess.run(command, check=True, capture_output=True, text=True).stdout
