// The collision models, one line each: the name, the number of directions, and 1 if it serves creeping flow, which has
// measured pairs of steps and float16 storage. With 2 it has measured pairs alone, which take a GroupMedium
// (records.h). The build compiles every back end's kernels once for each line. No case takes inertial_trt: the tests
// hold it against the reference solver, and the benchmark times it since other solvers' figures are for that model.

COLLISION(stokes_trt, 19, 1)
COLLISION(brinkman_trt, 19, 2)
COLLISION(inertial_trt, 19, 0)
COLLISION(cumulant_d3q19, 19, 0)
COLLISION(cumulant_d3q27, 27, 0)
