// NIfTI-1 and NIfTI-2 in one file (.nii): a binary header in either byte order, then the voxels.
#include <fmt/core.h>

#include <cmath>
#include <cstring>
#include <map>

#include "geometry/readers/flat_volume.hpp"
#include "geometry/readers/formats.hpp"
#include "geometry/readers/header_text.hpp"

namespace pumice {
namespace {

// Where a field of the header lies, and its type, in each of the two versions.
struct NiftiField {
  std::array<std::size_t, 2> offset;
  std::array<ElementType, 2> type{ElementType::float32, ElementType::float64};
};

constexpr std::array<std::size_t, 2> kNiftiHeaderBytes{348, 540};
constexpr NiftiField kHeaderSize{{0, 0}, {ElementType::int32, ElementType::int32}};
constexpr NiftiField kDim{{40, 16}, {ElementType::int16, ElementType::int64}};
constexpr NiftiField kDataType{{70, 12}, {ElementType::int16, ElementType::int16}};
constexpr NiftiField kPixDim{{76, 104}};
constexpr NiftiField kVoxOffset{{108, 168}, {ElementType::float32, ElementType::int64}};
constexpr NiftiField kSlopeAndIntercept{{112, 176}};
constexpr NiftiField kUnitCodes{{123, 500}, {ElementType::uint8, ElementType::int32}};
constexpr NiftiField kQformAndSformCodes{{252, 344}, {ElementType::int16, ElementType::int32}};
constexpr NiftiField kQuaternion{{256, 352}};
constexpr NiftiField kSformRows{{280, 400}};

class NiftiHeader {
 public:
  explicit NiftiHeader(Bytes& bytes) : text_(bytes.read_text(0, kNiftiHeaderBytes[1])) {
    version_ = text_.find("n+2") == 4 ? 1 : 0;
    if (text_.size() < size() || (version_ == 0 && text_.compare(344, 3, "n+1") != 0)) {
      bytes.fail_damaged("no NIfTI header");
    }
    if (at(kHeaderSize) != static_cast<double>(size())) endian_ = Endian::big;
    if (at(kHeaderSize) != static_cast<double>(size())) bytes.fail_damaged("a bad NIfTI header");
  }

  [[nodiscard]] std::size_t size() const { return kNiftiHeaderBytes[version_]; }
  [[nodiscard]] Endian endian() const { return endian_; }

  [[nodiscard]] double at(const NiftiField& field, std::size_t index = 0) const {
    return with_element_type(field.type[version_], [&]<class T>(T value) {
      std::memcpy(&value, &text_[field.offset[version_] + index * sizeof(T)], sizeof(T));
      to_host_order(std::as_writable_bytes(std::span(&value, 1)), field.type[version_], endian_);
      return static_cast<double>(value);
    });
  }

 private:
  std::string text_;
  std::size_t version_ = 0;
  Endian endian_ = Endian::little;
};

void set_nifti_type(const NiftiHeader& header, const Bytes& bytes, VolumeInfo& info) {
  using enum ElementType;
  constexpr int kRgb = 128;
  constexpr int kRgba = 2304;
  static const std::map<int, ElementType> kTypes{{2, uint8},    {4, int16},     {8, int32},    {16, float32},
                                                 {64, float64}, {256, int8},    {512, uint16}, {768, uint32},
                                                 {1024, int64}, {1280, uint64}, {kRgb, uint8}, {kRgba, uint8}};
  const auto code = static_cast<int>(header.at(kDataType));
  if (!kTypes.contains(code)) {
    bytes.fail(fmt::format("NIfTI's data type {} cannot be read. Save it as integers, float32 or float64.", code));
  }
  info.type = kTypes.at(code);
  info.components = code == kRgb ? 3 : code == kRgba ? 4 : 1;
  info.is_colour = info.components > 1;
}

void place_nifti(const NiftiHeader& header, VolumeInfo& info) {
  const bool has_sform = header.at(kQformAndSformCodes, 1) > 0;
  AxisSteps steps{};
  for (std::size_t axis = 0; axis < (info.is_2d ? 2U : 3U); ++axis) {
    steps[axis][axis] = header.at(kPixDim, axis + 1);
    for (std::size_t row = 0; row < 3 && has_sform; ++row) steps[axis][row] = header.at(kSformRows, 4 * row + axis);
  }
  if (steps == AxisSteps{}) return;
  set_axis_steps(info, steps);
  if (!has_sform && header.at(kQformAndSformCodes) > 0) {
    info.is_turned |= header.at(kPixDim) < 0;
    for (std::size_t part = 0; part < 3; ++part) info.is_turned |= header.at(kQuaternion, part) != 0;
  }
  // Programs that were told no voxel size write 1 mm.
  const int unit = static_cast<int>(header.at(kUnitCodes)) & 7;
  if (unit >= 1 && unit <= 3 && info.spacing != std::array{1.0, 1.0, 1.0}) {
    info.unit_m = std::array{1.0, 1e-3, 1e-6}[unit - 1];
  }
}

}  // namespace

std::unique_ptr<Volume> open_nifti(const ImageSource& source) {
  Bytes& bytes = *source.bytes;
  const NiftiHeader header(bytes);
  const int rank = as_count(header.at(kDim));
  if (rank < 2 || rank > 7) bytes.fail_damaged(fmt::format("it has {} dimensions", header.at(kDim)));
  VolumeInfo info{.name = bytes.name(), .format = "NIfTI", .size = {1, 1, 1}, .is_2d = rank == 2};
  for (int axis = 0; axis < rank; ++axis) {
    const int edge = as_count(header.at(kDim, axis + 1));
    if (axis < 3) info.size[axis] = edge;
    if (axis >= 3 && edge != 1) bytes.fail("the image has several times or channels. Save one of them alone.");
  }
  set_nifti_type(header, bytes, info);
  place_nifti(header, info);

  const int stored_offset = as_count(header.at(kVoxOffset));
  if (stored_offset < 0) bytes.fail_damaged("a bad NIfTI header");
  // Four bytes follow the header, whatever an old program says.
  const std::size_t offset = std::max<std::size_t>(stored_offset, header.size() + 4);
  const double slope = header.at(kSlopeAndIntercept);
  const double intercept = std::isfinite(header.at(kSlopeAndIntercept, 1)) ? header.at(kSlopeAndIntercept, 1) : 0;
  if (!std::isfinite(slope) || slope == 0 || (slope == 1 && intercept == 0) || info.is_colour) {
    return flat_volume(std::move(info), source.bytes, offset, header.endian());
  }
  return rescaled_volume(std::move(info), source.bytes, offset, header.endian(), {slope, intercept});
}

}  // namespace pumice
