// The collision models, one line each: the name, the number of directions, and 1 if it serves creeping flow, which has
// measured pairs of steps and float16 storage. The build compiles every back end's kernels once for each line.

COLLISION(stokes_trt, 19, 1)
COLLISION(inertial_trt, 19, 0)
COLLISION(cumulant_d3q19, 19, 0)
COLLISION(cumulant_d3q27, 27, 0)
