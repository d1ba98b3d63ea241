// Reads STL, OBJ and VTP files.
#include <fmt/core.h>

#include <charconv>
#include <cstring>

#include "geometry/readers/endings.hpp"
#include "geometry/readers/header_text.hpp"
#include "geometry/readers/vtk_xml.hpp"
#include "geometry/surfaces/outline.hpp"
#include "geometry/surfaces/points.hpp"
#include "geometry/surfaces/words.hpp"
#include "platform/errors.hpp"
#include "platform/host_memory.hpp"

namespace pumice {
namespace {

// Far beyond any size in any unit, and small enough that products of coordinates stay finite.
constexpr double kMaxCoordinate = 1e30;

constexpr std::size_t kMaxSurfaceBytes = std::size_t{1} << 32;

std::string whole_file(Bytes& bytes) {
  constexpr std::size_t kMemoryPerByte = 4;
  const std::size_t size = bytes.size_up_to(std::min(available_host_bytes() / kMemoryPerByte, kMaxSurfaceBytes) + 1);
  if (size > kMaxSurfaceBytes) {
    bytes.fail(fmt::format("a surface may have {} bytes. Check the path, or save it as binary STL.", kMaxSurfaceBytes));
  }
  require_host_memory("Reading " + bytes.name(), kMemoryPerByte * size);
  return bytes.read_text(0, size);
}

void add_point(Mesh& mesh, const Vector3& point, const Bytes& bytes) {
  for (const double x : point) {
    if (std::abs(x) < kMaxCoordinate) continue;
    bytes.fail(fmt::format("point {} has the coordinate {}. Export the surface again.", mesh.points.size() + 1, x));
  }
  mesh.points.push_back(point);
}

void add_polygon(Mesh& mesh, const Loop& corners) {
  if (corners.size() < 3) return;
  const auto fans_out = [&] {
    return dot(mesh.area_vector({corners[0], corners[1], corners[2]}),
               mesh.area_vector({corners[0], corners[2], corners[3]})) > 0;
  };
  if (corners.size() == 3 || (corners.size() == 4 && fans_out())) {
    for (std::size_t i = 2; i < corners.size(); ++i) mesh.triangles.push_back({corners[0], corners[i - 1], corners[i]});
    return;
  }
  for (const Triangle& triangle : triangulate(mesh.points, {&corners, 1})) mesh.triangles.push_back(triangle);
}

constexpr std::size_t kStlHeader = 84;
constexpr std::size_t kStlFacet = 50;

std::size_t stl_count(std::string_view data) {
  static_assert(std::endian::native == std::endian::little);
  std::uint32_t count = 0;
  if (data.size() >= kStlHeader) std::memcpy(&count, &data[kStlHeader - sizeof count], sizeof count);
  return count;
}

bool holds_stl_solid(std::string_view data) {
  return stl_count(data) > 0 && kStlHeader + kStlFacet * stl_count(data) <= data.size();
}

Mesh read_binary_stl(std::string_view data, const Bytes& bytes) {
  if (data.size() < kStlHeader) bytes.fail_damaged("it ends within its header");
  const std::string counts = fmt::format("its header counts {} triangles, and it has room for {}", stl_count(data),
                                         (data.size() - kStlHeader) / kStlFacet);
  Mesh mesh;
  mesh.points.reserve(data.size() / kStlFacet * 3);
  while (holds_stl_solid(data)) {
    const std::size_t count = stl_count(data);
    data.remove_prefix(kStlHeader);
    for (std::size_t i = 0; i < count; ++i, data.remove_prefix(kStlFacet)) {
      std::array<std::array<float, 3>, 4> facet{};  // the normal, which the corners' order overrules, and the corners
      std::memcpy(facet.data(), data.data(), sizeof facet);
      const auto first = static_cast<std::uint32_t>(mesh.points.size());
      for (int k = 1; k <= 3; ++k) add_point(mesh, {{facet[k][0], facet[k][1], facet[k][2]}}, bytes);
      mesh.triangles.push_back({first, first + 1, first + 2});
    }
  }
  // Padding and remarks may follow, but not what looks like more triangles.
  const bool more = data.size() >= kStlFacet && data.find('\0') != std::string_view::npos &&
                    data.find_first_not_of('\0') != std::string_view::npos;
  if (more || (mesh.triangles.empty() && stl_count(data) > 0)) bytes.fail_damaged(counts);
  return mesh;
}

Mesh read_text_stl(Words words, const Bytes& bytes) {
  Mesh mesh;
  Loop corners;
  bool ended = false;
  for (std::string_view word = words.next(); !word.empty(); word = words.next()) {
    ended = false;
    if (is_keyword(word, "vertex")) {
      corners.push_back(mesh.points.size());
      add_point(mesh, words.point(), bytes);
    } else if (is_keyword(word, "endloop")) {
      if (corners.size() < 3) words.fail("a facet has fewer than three corners");
      add_polygon(mesh, corners);
      corners.clear();
    } else if (is_keyword(word, "normal")) {
      while (!words.at_line_end() && !is_keyword(words.next(), "outer")) {
      }
    } else if (is_keyword(word, "solid") || is_keyword(word, "endsolid") || is_keyword(word, "color")) {
      ended = is_keyword(word, "endsolid");
      words.skip_line();
    } else if (is_keyword(word, "facet") || is_keyword(word, "endfacet")) {
      if (!corners.empty()) words.fail("`endloop` is missing");
    } else if (!is_keyword(word, "outer") && !is_keyword(word, "loop")) {
      words.fail_at(word, "a keyword of STL");
    }
  }
  if (!ended || !corners.empty()) bytes.fail_damaged("it does not end with `endsolid`");
  return mesh;
}

// Binary files too may start with "solid", but text has no zero bytes.
Mesh read_stl(const BytesPtr& bytes) {
  const std::string data = whole_file(*bytes);
  const bool has_zero = data.substr(0, 2 * kStlHeader).find('\0') != std::string::npos;
  if (holds_stl_solid(data) ? has_zero || data.size() == kStlHeader + kStlFacet * stl_count(data)
                            : has_zero && !is_utf16(data)) {
    return read_binary_stl(data, *bytes);
  }
  return read_text_stl({data, *bytes}, *bytes);
}

Mesh read_obj(const BytesPtr& bytes) {
  const std::string data = whole_file(*bytes);
  Words words(data, *bytes);
  Mesh mesh;
  Loop corners;
  for (std::string_view word = words.next(); !word.empty(); words.skip_line(), word = words.next()) {
    if (is_keyword(word, "v")) add_point(mesh, words.point(), *bytes);
    if (!is_keyword(word, "f")) continue;
    corners.clear();
    while (!words.at_line_end()) {
      const std::string_view corner = words.next();
      const std::string_view digits = corner.substr(0, corner.find('/'));
      std::int64_t index = 0;
      const char* end = std::from_chars(digits.begin(), digits.end(), index).ptr;
      index += index < 0 ? std::ssize(mesh.points) : -1;
      if (end != digits.end() || index < 0 || index >= std::ssize(mesh.points)) {
        words.fail_at(corner, fmt::format("the number of one of the {} points before it", mesh.points.size()));
      }
      corners.push_back(index);
    }
    if (corners.size() < 3) words.fail("a face has fewer than three corners");
    add_polygon(mesh, corners);
  }
  return mesh;
}

// One <Piece> of a VTP file.
class VtpPiece {
 public:
  VtpPiece(const VtkXml& xml, const XmlElement* piece, const XmlElement* next)
      : xml_(xml), piece_(piece), next_(next) {}

  void add_to(Mesh& mesh) const {
    const std::size_t first = mesh.points.size();
    const std::vector<double> xyz = values("Points", "", 3 * count("NumberOfPoints"));
    for (std::size_t i = 0; i + 2 < xyz.size(); i += 3)
      add_point(mesh, {{xyz[i], xyz[i + 1], xyz[i + 2]}}, xml_.bytes());
    for_each_cell("Polys", first, mesh, [&](const Loop& corners) { add_polygon(mesh, corners); });
    for_each_cell("Strips", first, mesh, [&](const Loop& strip) {
      for (std::size_t i = 2; i < strip.size(); ++i) {
        mesh.triangles.push_back({strip[i - 2 + i % 2], strip[i - 1 - i % 2], strip[i]});
      }
    });
  }

 private:
  template <class Body>
  void for_each_cell(const std::string& kind, std::size_t first, const Mesh& mesh, const Body& body) const {
    const std::vector<double> ends = values(kind, "offsets", count("NumberOf" + kind));
    const std::vector<double> indices = values(kind, "connectivity", ends.empty() ? 0 : as_count(ends.back()));
    Loop corners;
    for (std::ptrdiff_t i = 0; const double end : ends) {
      if (as_count(end) < i || as_count(end) > std::ssize(indices)) xml_.bytes().fail_damaged("its offsets fall");
      for (corners.clear(); i < as_count(end); ++i) {
        const int index = as_count(indices[i]);
        if (index < 0 || first + index >= mesh.points.size()) {
          xml_.bytes().fail_damaged("a cell has a corner that is not among its points");
        }
        corners.push_back(first + index);
      }
      body(corners);
    }
  }

  [[nodiscard]] std::int64_t count(const std::string& key) const {
    const std::vector<double> numbers = numbers_in(piece_->attribute(key, "0"));
    return numbers.size() == 1 ? as_count(numbers[0]) : -1;
  }

  [[nodiscard]] std::vector<double> values(const std::string& parent, const std::string& name,
                                           std::int64_t wanted) const {
    if (wanted == 0) return {};
    xml_.require_room_for(wanted < 0 ? SIZE_MAX : wanted, parent);
    for (const XmlElement* array : xml_.all("DataArray", parent)) {
      if (array < piece_ || (next_ != nullptr && array > next_)) continue;
      if (!name.empty() && array->attribute("Name") != name) continue;
      require_host_memory("Reading " + xml_.bytes().name(), 2 * sizeof(double) * wanted);
      return with_element_type(xml_.type_of(*array), [&]<class T>(T) {
        HostArray<T> stored(wanted);
        xml_.read(*array, std::as_writable_bytes(std::span(stored)));
        return std::vector<double>(stored.begin(), stored.end());
      });
    }
    xml_.bytes().fail_damaged(fmt::format("an array of its <{}> is missing", parent));
  }

  const VtkXml& xml_;
  const XmlElement* piece_;
  const XmlElement* next_;
};

Mesh read_vtp(const BytesPtr& bytes) {
  const VtkXml xml(with_random_access(bytes));
  const std::vector<const XmlElement*>& pieces = xml.all("Piece", "PolyData");
  Mesh mesh;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    VtpPiece(xml, pieces[i], i + 1 < pieces.size() ? pieces[i + 1] : nullptr).add_to(mesh);
  }
  return mesh;
}

}  // namespace

Mesh read_mesh(const std::filesystem::path& file, double unit_m) {
  const std::string ending = ending_of(file);
  const auto read = ending == ".stl" ? read_stl : ending == ".obj" ? read_obj : ending == ".vtp" ? read_vtp : nullptr;
  if (read == nullptr) {
    throw InputError(fmt::format("{}: the ending names no surface format. Use .stl, .vtp or .obj.", file.string()));
  }
  const BytesPtr bytes = unpacked(file, open_file(file));
  Mesh mesh = read(bytes);
  if (mesh.triangles.empty()) bytes->fail("holds no triangles. Export the surface again, as polygons.");
  for (Vector3& point : mesh.points) point = unit_m * point;
  merge_equal_points(mesh);
  drop_unused_points(mesh);
  return mesh;
}

}  // namespace pumice
