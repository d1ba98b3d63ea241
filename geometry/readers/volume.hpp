// An image file, opened: what it holds, and its voxels as typed data.
#pragma once

#include <algorithm>
#include <array>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "geometry/box.hpp"
#include "geometry/readers/element_type.hpp"
#include "platform/host_memory.hpp"

namespace pumice {

enum class Endian : std::uint8_t { little, big };

// How an array is indexed: `zyx` is array[z][y][x].
enum class IndexOrder : std::uint8_t { zyx, xyz };

struct ArrayView;

// NOLINTBEGIN(readability-redundant-member-init): the braces let callers leave members out without a warning.

// A file, and what the user says about it where the format does not.
struct ImageFile {
  std::filesystem::path path;
  std::string member{};               // which files of an archive or folder, or which array of a VTK file
  std::optional<Int3> size{};         // raw files need it; other formats must agree with it
  std::optional<ElementType> type{};  // raw files default to uint8; other formats must agree with it
  Endian endian = Endian::little;     // raw only
  std::optional<IndexOrder> order{};  // raw and NumPy default to zyx, and text to xyz
  const ArrayView* array = nullptr;   // an image in memory, which `path` then only names
};

struct VolumeInfo {
  std::string name{};    // for messages: "rock.tif", or "rock.zip: rock.tif"
  std::string format{};  // such as "TIFF", "raw" or "NumPy"
  Int3 size{};
  ElementType type = ElementType::uint8;
  int components = 1;                              // values a voxel, stored side by side
  IndexOrder stored_order = IndexOrder::zyx;       // of the bytes in the file
  std::optional<std::array<double, 3>> spacing{};  // only if the file stores it, in the file's unit
  std::optional<std::array<double, 3>> origin{};   // the centre of voxel (0, 0, 0), in the same unit
  std::optional<double> unit_m{};                  // that unit in metres, only if the file names it
  std::string array{};                             // its name, in a VTK file
  bool on_cells = false;                           // VTK's cell data, where an image is point data
  bool is_2d = false;                              // stored with two axes, and not as a stack of one slice
  bool is_colour = false;                          // the file says that its components are colours
  bool is_turned = false;                          // the file turns or mirrors the array's axes in its space
  std::string coding{};                            // equal for two pictures in which a stored number means the same

  // The size from the fastest axis in the file to the slowest. A slice spans the first two.
  [[nodiscard]] Int3 stored_size() const {
    return stored_order == IndexOrder::zyx ? size : Int3{size[kZ], size[kY], size[kX]};
  }
  [[nodiscard]] std::size_t voxel_bytes() const { return element_bytes(type) * components; }
  [[nodiscard]] std::size_t slice_bytes() const { return voxel_bytes() * stored_size()[0] * stored_size()[1]; }
  [[nodiscard]] std::size_t bytes() const { return voxel_bytes() * voxel_count(size); }
};

// NOLINTEND(readability-redundant-member-init)

// Each format derives from this. Faults in the file are thrown as InputError.
class Volume {
 public:
  // Throws unless the size is one that a box can have.
  explicit Volume(VolumeInfo info);
  Volume(const Volume&) = delete;
  Volume& operator=(const Volume&) = delete;
  virtual ~Volume() = default;

  [[nodiscard]] const VolumeInfo& info() const { return info_; }

  // Calls body(index, values) for the slices [first, last) of info().stored_size(), on several threads and in no
  // fixed order. The values are aligned and in this machine's byte order.
  void for_each_slice(int first, int last, const std::function<void(int, std::span<const std::byte>)>& body);

  // Every voxel, indexed [z][y][x][component] whatever the stored order.
  [[nodiscard]] HostArray<std::byte> read_all();
  virtual void read_into(std::span<std::byte> all);

  // The rest of a file that holds several arrays on one grid.
  [[nodiscard]] virtual std::vector<std::unique_ptr<Volume>> other_arrays() const { return {}; }

 protected:
  // Called from several threads at once, unless is_stream().
  virtual void read_slice(int index, std::span<std::byte> values) = 0;

  // Whether the slices must be read one after another.
  [[nodiscard]] virtual bool is_stream() const { return false; }

  // Checks what only a stream's end can show: its length and checksum.
  virtual void check_end() {}

 private:
  VolumeInfo info_;
};

// Picks the format by the ending of the file's name, once it is unpacked. A folder holds numbered slices.
std::unique_ptr<Volume> open_volume(const ImageFile& file);

struct OpenedArrays {
  std::vector<std::unique_ptr<Volume>> arrays;  // the one that `member` names comes first
  std::vector<std::filesystem::path> files;     // all that they are read from
};

// The same for every array of the file.
OpenedArrays open_arrays(const ImageFile& file);

// The files that hold the image: its own, any that its header names, or the slices in its folder.
std::vector<std::filesystem::path> files_of(const ImageFile& file);

// The array in which VTK marks what is hidden, and its marks.
inline constexpr const char* kGhostArray = "vtkGhostType";
inline constexpr std::uint8_t kHiddenCell = 32;
inline constexpr std::uint8_t kHiddenPoint = 2;

// The field data in which a mesh of voxels keeps the size of its box, its origin and its voxel size.
inline constexpr const char* kVoxelBoxArray = "voxel_box";

}  // namespace pumice
