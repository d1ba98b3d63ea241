// From a case's geometry to a mask in space.
#pragma once

#include "solver/output/permeability/record.hpp"
#include "solver/run/image_sample.hpp"

namespace pumice {

// Reads the image or the particles, or generates the shape. Throws InputError.
Sample load_sample(const Case& input, GeometryCache* cache = nullptr);

// A sample whose pores have been sorted and connected.
struct PreparedSample {
  PoreSpace pores;
  Placement placement;
  SampleFacts facts;
  // Where the links of any cells of the pores meet the true walls. Empty if those are the voxels' own faces.
  CutLinkFinder cut_links{};
  std::shared_ptr<const Mask> outside{};  // of a plug
  std::size_t voxels = 0;                 // of the box, or of the plug
};

PreparedSample prepare(Sample sample, const Case& input);

// Both steps, unless the cache holds their result. `on_read` is called between them.
std::shared_ptr<const PreparedSample> prepared_sample(const Case& input, GeometryCache* cache,
                                                      const std::function<void()>& on_read);

}  // namespace pumice
