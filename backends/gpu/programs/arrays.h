// The GPU program of the array kernels.

