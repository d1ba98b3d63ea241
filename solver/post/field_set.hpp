// The arrays of one file or one flow, on one grid, and the field utilities on all of them at once.
#pragma once

#include "geometry/readers/volume.hpp"
#include "solver/post/operations.hpp"
#include "solver/post/running_median.hpp"

namespace pumice {

struct NamedArray {
  std::string name;
  VoxelArray values;  // on the host
};

inline constexpr const char* kConnectedArray = "connected";

// The two masks are uint8. Filters and medians keep to the voxels where neither is 0.
struct FieldSet {
  VolumeInfo grid;  // its type and components do not count
  std::vector<NamedArray> arrays{};
  std::optional<VoxelArray> visible{};    // 0 in the solid, which VTK hides
  std::optional<VoxelArray> connected{};  // 0 where no flow was solved
  Int3 first{};  // where its voxels begin, if it is a piece of a larger image with the grid's origin
};

// See operations.hpp. The spacing and the origin follow the voxels, and new voxels are solid if there is a solid.
void triangle_filter(Backend& backend, FieldSet& fields, const Smoothing& smoothing);
void median_over_space(Backend& backend, FieldSet& fields, const Smoothing& smoothing);
void transpose(Backend& backend, FieldSet& fields, const AxisOrder& order);
void extend(Backend& backend, FieldSet& fields, const Int3& size, const Int3& offset = {});

// A RunningMedian of each array of a series of sets.
class SeriesMedian {
 public:
  SeriesMedian(Backend& backend, int window) : backend_(&backend), window_(window) {}

  // Throws InputError if its arrays or its solid differ from the first frame's.
  void add(FieldSet frame);

  // On the first frame's grid. A voxel is connected if it is so in every frame.
  [[nodiscard]] FieldSet median();

 private:
  struct Series {
    std::string name;
    ArrayShape shape;
    RunningMedian running;
  };

  Backend* backend_;
  int window_;
  VolumeInfo grid_;
  std::string contents_;
  std::vector<Series> medians_;
  std::optional<VoxelArray> visible_;
  std::optional<VoxelArray> connected_run_;  // for how many of the last frames, up to the window
  int frames_ = 0;
};

}  // namespace pumice
