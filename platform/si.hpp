// The units outside SI in which results are shown.
#pragma once

namespace pumice {

inline constexpr double kMmHg = 133.322387415;  // in Pa
inline constexpr double kMillidarcyM2 = 9.869233e-16;

}  // namespace pumice
