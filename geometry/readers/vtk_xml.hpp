// VTK's XML files: their elements, and the values of their arrays however they are encoded.
#pragma once

#include <map>
#include <vector>

#include "geometry/readers/bytes.hpp"
#include "geometry/readers/element_type.hpp"

namespace pumice {

struct XmlElement {
  std::string name;
  std::string parent;
  std::map<std::string, std::string> attributes;
  std::string text;

  [[nodiscard]] std::string attribute(const std::string& key, const std::string& otherwise = "") const {
    const auto found = attributes.find(key);
    return found != attributes.end() ? found->second : otherwise;
  }
};

inline constexpr std::size_t kMaxXmlElements = 100'000;
inline constexpr std::size_t kMaxXmlDepth = 32;

// Faults in the file are thrown as InputError.
class VtkXml {
 public:
  explicit VtkXml(BytesPtr bytes);
  VtkXml(const VtkXml&) = delete;
  VtkXml& operator=(const VtkXml&) = delete;

  [[nodiscard]] Bytes& bytes() const { return *bytes_; }

  [[nodiscard]] const std::vector<const XmlElement*>& all(std::string_view name, std::string_view parent) const;
  [[nodiscard]] const XmlElement& only(std::string_view name, std::string_view parent) const;
  [[nodiscard]] const XmlElement* find_array(std::string_view array_name, std::string_view parent) const;

  [[nodiscard]] ElementType type_of(const XmlElement& array) const;

  // Throws if the file is too short for so many values in a section such as "Points", however they are stored.
  void require_room_for(std::size_t values, std::string_view section) const;

  // The array must fill `values` exactly. They arrive in this machine's byte order.
  void read(const XmlElement& array, std::span<std::byte> values) const;

 private:
  BytesPtr bytes_;
  std::vector<XmlElement> elements_;
  std::map<std::pair<std::string_view, std::string_view>, std::vector<const XmlElement*>> by_name_and_parent_;
  std::size_t appended_start_ = 0;
};

}  // namespace pumice
