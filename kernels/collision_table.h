// The collision models, one line each. The build compiles every back end's kernels once for each line.

COLLISION(stokes_trt)
COLLISION(inertial_trt)
