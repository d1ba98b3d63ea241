// Makes the flows through faces balance in every cell.
#pragma once

#include "solver/tracer/face_flow.hpp"

namespace pumice {

// Changes the flows as little as it can, in the least-squares sense, until they balance to rounding. The ports stay.
void remove_divergence(Backend& backend, const FlowDomain& domain, const Periodic& periodic, FaceFlow& flow);

}  // namespace pumice
