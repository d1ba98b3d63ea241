// A picture in a report, with what its colours mean.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace pumice {

using Colour = std::array<std::uint8_t, 3>;  // red, green, blue

enum class ColourMap : std::uint8_t { viridis, plasma };

// A share of 0 to 1 along the map.
Colour colour_at(ColourMap map, double share);

struct ColourScale {
  std::string label;  // with its unit
  ColourMap map;
  double low = 0;
  double high = 0;
  bool is_exceeded = false;  // some values lie above `high`

  // From 0 to the magnitude that one in two hundred exceeds, so that a few peaks do not leave the rest dark.
  static ColourScale of_magnitudes(std::string label, std::span<const float> values);
  static ColourScale of_range(std::string label, std::span<const float> values);

  [[nodiscard]] double share(double value) const;

  void keep(auto& archive) { archive(label, map, low, high, is_exceeded); }
};

struct Picture {
  std::string title;
  std::string caption{};
  int columns = 0;
  int rows = 0;
  std::vector<std::uint8_t> pixels{};  // row by row from the top: places in the palette, or without one, colours
  std::vector<Colour> palette{};
  std::optional<ColourScale> scale{};
  std::vector<std::pair<Colour, std::string>> key{};

  void keep(auto& archive) { archive(title, caption, columns, rows, pixels, palette, scale, key); }
};

struct RunPictures {
  std::vector<Picture> geometry;
  std::vector<Picture> flow;
};

// A PNG, as an address that holds it.
std::string data_url(const Picture& picture);

}  // namespace pumice
