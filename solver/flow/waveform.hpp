// A quantity that is constant, or repeats in time.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace pumice {

class Waveform {
 public:
  explicit Waveform(double constant = 0);

  // A smooth curve through one period's samples, whose times rise and lie in [0, period). Its slope is continuous, and
  // between two samples it stays between their values.
  Waveform(std::vector<double> times_s, std::vector<double> values, double period_s);

  [[nodiscard]] std::optional<double> period_s() const;  // absent if it is constant
  [[nodiscard]] double at(double time_s) const;
  [[nodiscard]] double mean() const;
  [[nodiscard]] double peak() const;  // the largest magnitude

  [[nodiscard]] Waveform scaled(double factor) const;

 private:
  [[nodiscard]] std::size_t after(std::size_t sample) const { return (sample + 1) % values_.size(); }
  [[nodiscard]] double step_s(std::size_t sample) const;  // to the next

  std::vector<double> times_s_;
  std::vector<double> values_;
  std::vector<double> slopes_;
  double period_s_ = 0;
};

struct WaveformOptions {
  std::optional<double> period_s{};     // must suit the times. A column named `phase` or `frame` is stretched to it.
  std::optional<double> time_unit_s{};  // for a file whose header names none; seconds by default
  std::optional<std::string> column{};  // of the values: its name, or its number from 1. Needed if there are several.
};

struct WaveformFile {
  Waveform waveform;       // on the file's own clock, in seconds, with the values as they stand
  std::string value_unit;  // as the header gives it, such as "mL/s" for "Q [mL/s]"; or empty
};

// A table of times and values over one cycle. A last row that repeats the first value closes the cycle, which otherwise
// lasts one more time step. A unit of time in the header is honoured. Throws InputError.
WaveformFile read_waveform(const std::filesystem::path& file, const WaveformOptions& options = {});

}  // namespace pumice
