// Pumice as a C++ library: read_case, start_backend and run_case. Failures are the three kinds of platform/errors.hpp.
#pragma once

#include "geometry/readers/array_view.hpp"
#include "platform/threads.hpp"
#include "solver/output/vtk/field_store.hpp"
#include "solver/run/run.hpp"
