"""The field utilities, against NumPy."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

import pumice

PADDING = {"zero": "constant", "edge": "edge", "periodic": "wrap"}


def noise(shape, dtype, seed=0):
    return (np.random.default_rng(seed).random(shape) * 100).astype(dtype)


def neighbours(array, borders):
    padded = np.pad(array, [(1, 1)] * 3 + [(0, 0)] * (array.ndim - 3), PADDING[borders])
    return sliding_window_view(padded, (3, 3, 3), axis=(0, 1, 2))


@pytest.fixture(params=["uint8", "int16 reversed", "float32 fortran", "float64 vectors"])
def field(request):
    return {
        "uint8": noise((5, 6, 7), "u1"),
        "int16 reversed": noise((5, 6, 14), "i2")[::-1, :, ::2],
        "float32 fortran": np.asfortranarray(noise((5, 6, 7), "f4")),
        "float64 vectors": np.asfortranarray(noise((5, 6, 7, 3), "f8")),
    }[request.param]


@pytest.mark.parametrize("borders", PADDING)
def test_filter(field, borders):
    weights = np.array([1, 2, 1]) / 4
    expected = np.einsum("...ijk,i,j,k", neighbours(field, borders), weights, weights, weights)
    found = pumice.filter(field, borders=borders)
    assert found.dtype == ("f8" if field.dtype == "f8" else "f4")
    np.testing.assert_allclose(found, expected, rtol=1e-6)


@pytest.mark.parametrize("borders", PADDING)
def test_median(field, borders):
    expected = np.median(neighbours(field, borders), axis=(-3, -2, -1)).astype(field.dtype)
    np.testing.assert_array_equal(pumice.median(field, borders=borders), expected, strict=True)


def test_the_solid_takes_no_part(rock):
    field = np.where(rock, 2.0, -50.0)
    np.testing.assert_allclose(pumice.filter(field, fluid=rock, passes=3), field)
    np.testing.assert_array_equal(pumice.median(field, fluid=rock), field)


@pytest.mark.parametrize("shape", [(6, 7), (3, 4, 5), (2, 3, 4, 3)])
def test_median_over_time(shape):
    frames = [noise(shape, "u2", seed) for seed in range(5)]
    np.testing.assert_array_equal(pumice.median_over_time(frames), np.median(frames, 0).astype("u2"), strict=True)
    expected = [np.median(frames[first : first + 4], 0) for first in range(2)]
    np.testing.assert_array_equal(pumice.median_over_time(iter(frames), window=4), expected)


@pytest.mark.parametrize("order", ["zyx", "zxy", "yzx", "yxz", "xzy", "xyz"])
def test_transpose(field, order):
    expected = field.transpose(*["zyx".index(axis) for axis in order], *range(3, field.ndim))
    np.testing.assert_array_equal(pumice.transpose(field, order, vector=False), expected, strict=True)
    if field.ndim == 4:
        turned = expected[..., ["xyz".index(axis) for axis in reversed(order)]]
        np.testing.assert_array_equal(pumice.transpose(field, order), turned)


def test_pad(rock):
    expected = np.pad(rock, [(1, 0), (0, 2), (3, 4)])
    np.testing.assert_array_equal(pumice.pad(rock, expected.shape, offset=(1, 0, 3)), expected, strict=True)
    np.testing.assert_array_equal(pumice.pad(rock, (2, 3, 4), offset=(0, -1, 0), crop=True), rock[:2, 1:4, :4])


@pytest.mark.parametrize(
    ("work", "cause"),
    [
        (lambda a: pumice.pad(a, (2, 3, 4)), "crop=True"),
        (lambda a: pumice.filter(a, borders="wrap"), "`periodic`"),
        (lambda a: pumice.filter(a, passes=0), "passes is 0"),
        (lambda a: pumice.median(a, fluid=a[1:]), "does not fit"),
        (lambda a: pumice.transpose(a, "xxz"), "`xzy`"),
        (lambda a: pumice.median_over_time([a, a.T]), "must be alike"),
        (lambda a: pumice.median_over_time([a, a], window=3), "at least 3 frames"),
    ],
)
def test_refusals(rock, work, cause):
    with pytest.raises(pumice.InputError, match=cause):
        work(rock)
