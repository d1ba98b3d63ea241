// The number types that an image can hold.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace pumice {

// Booleans and samples of fewer than 8 bits are read as uint8.
enum class ElementType : std::uint8_t { uint8, int8, uint16, int16, uint32, int32, uint64, int64, float32, float64 };

// In the order of ElementType.
inline constexpr std::array<std::string_view, 10> kElementTypeNames{"uint8", "int8",   "uint16", "int16",   "uint32",
                                                                    "int32", "uint64", "int64",  "float32", "float64"};

constexpr std::string_view element_name(ElementType type) { return kElementTypeNames[static_cast<std::size_t>(type)]; }

// Returns body(T{}) for the C++ type T of the elements.
template <class Body>
constexpr auto with_element_type(ElementType type, Body&& body) {
  // clang-format off
  switch (type) {
    case ElementType::uint8: return body(std::uint8_t{});
    case ElementType::int8: return body(std::int8_t{});
    case ElementType::uint16: return body(std::uint16_t{});
    case ElementType::int16: return body(std::int16_t{});
    case ElementType::uint32: return body(std::uint32_t{});
    case ElementType::int32: return body(std::int32_t{});
    case ElementType::uint64: return body(std::uint64_t{});
    case ElementType::int64: return body(std::int64_t{});
    case ElementType::float32: return body(float{});
    case ElementType::float64: break;
  }
  // clang-format on
  return body(double{});
}

constexpr std::size_t element_bytes(ElementType type) {
  return with_element_type(type, [](auto element) { return sizeof(element); });
}

}  // namespace pumice
