"""Fields on the voxels and on the wall, as arrays in SI units."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from .arrays import Array


class _Fields(Mapping[str, Array]):
    """Arrays by their names in the case's `output.fields`. A frame of a series has a `time` in seconds."""

    time: float | None = None

    def __init__(self, arrays: dict[str, Array]) -> None:
        self._arrays = arrays

    def __getitem__(self, name: str) -> Array:
        if name not in self._arrays:
            raise KeyError(f"{name} is not among the fields {list(self)}. Add it to the case's output.fields.")
        return self._arrays[name]

    def __contains__(self, name: object) -> bool:
        return name in self._arrays

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)


class Volume(_Fields):
    """Each field is indexed like the image, with a last axis for a vector's x, y and z, and is 0 where nothing flows.

    An array of the whole box is made when it is first asked for. `cells` and `positions` need no such room.
    """

    def __init__(
        self,
        arrays: dict[str, Array],
        voxels: Array,
        size: Sequence[int],
        voxel_size: float,
        origin: Sequence[float],
        is_xyz: bool,
    ) -> None:
        super().__init__(arrays)
        self._voxels = voxels
        self._is_xyz = is_xyz
        self._dense: dict[str, Array] = {}
        self.size = tuple(size)
        """Voxels along x, y and z."""
        self.voxel_size = voxel_size
        self.origin = tuple(origin)
        """The x, y and z of the first voxel's centre."""

    def __getitem__(self, name: str) -> Array:
        if name not in self._dense:
            self._dense[name] = self._spread(super().__getitem__(name))
        return self._dense[name]

    @property
    def connected(self) -> Array:
        """True at the voxels where the flow was solved."""
        return self._spread(np.ones(len(self._voxels), bool))

    @property
    def cells(self) -> Mapping[str, Array]:
        """Each field at those voxels alone, a row for each."""
        return self._arrays

    @property
    def positions(self) -> Array:
        """The x, y and z of each row of `cells`."""
        indices = np.unravel_index(self._voxels, self.size[::-1])[::-1]
        return np.asarray(np.stack(indices, axis=1) * self.voxel_size + self.origin)

    def _spread(self, values: Array) -> Array:
        dense = np.zeros(self.size[::-1] + values.shape[1:], values.dtype)
        row = np.dtype((np.void, values.itemsize * int(np.prod(values.shape[1:]))))  # moves a vector as one item
        dense.reshape(-1).view(row)[self._voxels] = values.reshape(-1).view(row)
        return dense.swapaxes(0, 2) if self._is_xyz else dense

    def __repr__(self) -> str:
        return f"<pumice.Volume of {' x '.join(map(str, self.size))} voxels: {', '.join(self)}>"


class Surface(_Fields):
    """Each field has a row for each of the `points`. `triangles` holds their indices, three a row."""

    def __init__(self, arrays: dict[str, Array], points: Array, triangles: Array) -> None:
        super().__init__(arrays)
        points.flags.writeable = triangles.flags.writeable = False  # the frames share them
        self.points = points
        self.triangles = triangles

    def __repr__(self) -> str:
        return f"<pumice.Surface of {len(self.points)} points: {', '.join(self)}>"


class FieldByFlow(Mapping[str | int, Array]):
    """One field of each of a result's volumes."""

    def __init__(self, volumes: Mapping[str | int, Volume], name: str) -> None:
        self._volumes = {label: volume for label, volume in volumes.items() if name in volume}
        self._name = name

    def __getitem__(self, label: str | int) -> Array:
        if label not in self._volumes:
            raise KeyError(
                f"There is a {self._name} for {list(self)}, and none for {label!r}. "
                "A flow has one if it was solved, output.fields names it, and memory had room for it. "
                "One that was finished before the checkpoint of a resumed run is only in the folder."
            )
        return self._volumes[label][self._name]

    def __contains__(self, label: object) -> bool:
        return label in self._volumes

    def __iter__(self) -> Iterator[str | int]:
        return iter(self._volumes)

    def __len__(self) -> int:
        return len(self._volumes)

    def __repr__(self) -> str:
        return f"<{self._name} for {list(self)}>"
