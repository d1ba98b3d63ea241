// A waveform from a table: its columns, their units, and the length of its cycle.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "geometry/readers/header_text.hpp"
#include "geometry/readers/table.hpp"
#include "platform/errors.hpp"
#include "solver/flow/waveform.hpp"

namespace pumice {
namespace {

using Words = std::initializer_list<std::string_view>;

// Bare times that make a longer cycle than this are as likely to be milliseconds, frames or percent.
constexpr double kLongestUnnamedCycleS = 10;

constexpr const char* kNameTheUnit = "Name the unit of time in a header line, as in `t [ms], Q` or `t [s], Q`.";

struct Word {
  std::size_t at;
  std::string text;  // in lower case
};

std::vector<Word> words_in(const std::string& text) {
  constexpr std::string_view kGaps = " \t\n,;:=_/#|()[]{}<>.\"'-";
  std::vector<Word> words;
  for (std::size_t at = text.find_first_not_of(kGaps); at != std::string::npos;) {
    const std::size_t end = text.find_first_of(kGaps, at);
    words.push_back({at, lower_case(text.substr(at, end - at))});
    at = text.find_first_not_of(kGaps, end);
  }
  return words;
}

bool is_one_of(std::string_view word, Words words) { return std::ranges::find(words, word) != words.end(); }

bool mentions(const std::string& text, Words words) {
  return std::ranges::any_of(words_in(text), [&](const Word& word) { return is_one_of(word.text, words); });
}

bool mentions_milliseconds(const std::string& text) {
  return mentions(text, {"ms", "msec", "msecs", "millis", "millisecond", "milliseconds", "timems"});
}

std::optional<double> time_unit_in(const std::string& name) {
  if (mentions(name, {"ml", "l", "cc", "m3", "cm3", "beats"})) return std::nullopt;  // a rate, such as L/min
  if (mentions_milliseconds(name)) return 1e-3;
  if (mentions(name, {"us", "\u00b5s", "\u03bcs", "\xb5s", "usec", "microseconds"})) return 1e-6;
  if (mentions(name, {"min", "minute", "minutes"})) return 60;
  if (mentions(name, {"h", "hour", "hours"})) return 3600;
  if (mentions(name, {"s", "sec", "secs", "second", "seconds"})) return 1;
  return std::nullopt;
}

bool is_phase(const std::string& name) {
  return !time_unit_in(name) &&
         (mentions(name, {"phase", "frame", "frames", "percent", "cycle", "deg", "normalised", "normalized"}) ||
          name.find('%') != std::string::npos || name.find("t/T") != std::string::npos);
}

// What stands in the last brackets, but for the t of Q(t).
std::string bracketed(const std::string& name) {
  if (name.empty() || (name.back() != ']' && name.back() != ')')) return "";
  const std::size_t open = name.rfind(name.back() == ']' ? '[' : '(');
  if (open == std::string::npos) return "";
  const std::string inside(trimmed(std::string_view(name).substr(open + 1, name.size() - open - 2)));
  return inside == "t" ? "" : inside;
}

// Of "Q [mL/s]", "Q in mL/s" or "flow_ml_s".
std::string value_unit_in(const std::string& name) {
  if (std::string unit = bracketed(name); !unit.empty()) return unit;
  const std::vector<Word> words = words_in(name);
  for (std::size_t w = 0; w < words.size(); ++w) {
    const bool is_per = w + 1 < words.size() && time_unit_in(words[w + 1].text);
    if (!is_per && !is_one_of(words[w].text, {"ml", "m3", "cm3", "mm3", "pa", "kpa", "mmhg", "cmh2o"})) continue;
    std::string unit = name.substr(words[w].at);
    for (const std::string_view per : {"_per_", " per ", "_"}) {
      if (const std::size_t at = unit.find(per); at != std::string::npos) unit.erase(at + 1, per.size() - 1)[at] = '/';
    }
    return unit;
  }
  return "";
}

// The first that is named as time, or else the first but for the unnamed row numbers that pandas and R write.
std::size_t time_column(const Table& table) {
  for (std::size_t c = 0; c < table.columns(); ++c) {
    const std::vector<Word> words = words_in(table.names[c]);
    if (!words.empty() && (words[0].text == "t" || words[0].text.starts_with("time"))) return c;
  }
  return table.columns() > 2 && table.names[0].empty() && !table.names[1].empty() ? 1 : 0;
}

std::size_t value_column(const Table& table, std::size_t time, const std::optional<std::string>& wanted) {
  std::vector<std::size_t> fitting;
  std::string choices;
  for (std::size_t c = 0; c < table.columns(); ++c) {
    const std::string& name = table.names[c];
    if (c == time || (!wanted && c < time && name.empty() && table.columns() > 2)) continue;
    choices += fmt::format("{}{}", choices.empty() ? "" : ", ", name.empty() ? std::to_string(c + 1) : name);
    const std::string_view bare = trimmed(std::string_view(name).substr(0, name.find_first_of("[(")));
    if (!wanted || *wanted == name || *wanted == bare || *wanted == std::to_string(c + 1)) fitting.push_back(c);
  }
  if (fitting.size() == 1) return fitting[0];
  throw InputError(
      wanted ? fmt::format("{}: `{}` does not pick one column of values. They are: {}.", table.file, *wanted, choices)
             : fmt::format("{}: there are several columns of values ({}). Keep one, or name the column.", table.file,
                           choices));
}

// In the table's unit of time.
double cycle_length(const std::vector<double>& times, const std::vector<double>& values) {
  const double span = times.back() - times.front();
  const auto [least, most] = std::ranges::minmax(values);
  if (std::abs(values.back() - values.front()) <= 1e-6 * (most - least)) return span;
  // Even steps may have been rounded.
  const double mean_step = span / static_cast<double>(times.size() - 1);
  const double last_step = times.back() - times[times.size() - 2];
  return span + (std::abs(last_step - mean_step) < 0.1 * mean_step ? mean_step : last_step);
}

double seconds_per_unit(const Table& table, const std::string& name, double cycle, const WaveformOptions& options) {
  const auto fail = [&](const std::string& cause) { throw InputError(fmt::format("{}: {}", table.file, cause)); };
  const std::optional named = time_unit_in(name);
  if (named && options.time_unit_s && std::abs(*named / *options.time_unit_s - 1) > 1e-9) {
    fail(fmt::format("the column `{}` is not in the given unit of time, {} s. Correct one.", name,
                     *options.time_unit_s));
  }
  if (named || options.time_unit_s) return named ? *named : *options.time_unit_s;
  if (is_phase(name)) {
    if (!options.period_s) fail(fmt::format("the column `{}` is not a time. Give the period as well.", name));
    return *options.period_s / cycle;
  }
  if (!bracketed(name).empty()) fail(fmt::format("the unit of `{}` is not known. {}", name, kNameTheUnit));
  if (mentions_milliseconds(table.preamble)) {
    fail(fmt::format("the text above the table mentions milliseconds. {}", kNameTheUnit));
  }
  if (!options.period_s && cycle > kLongestUnnamedCycleS) {
    fail(fmt::format("in seconds, the cycle would last {:g} s. {}", cycle, kNameTheUnit));
  }
  return 1;
}

void check_period(const Table& table, const std::vector<double>& times_s, double period_s) {
  double longest_step = 0;
  for (std::size_t i = 1; i < times_s.size(); ++i) longest_step = std::max(longest_step, times_s[i] - times_s[i - 1]);
  const double span = times_s.back() - times_s.front();
  if (span <= period_s * (1 + 1e-6) && period_s - span <= 2.001 * longest_step) return;
  throw InputError(fmt::format(
      "{}: the rows span {:g} s, which is not one cycle of the given period, {:g} s. Leave out the period, correct the "
      "times or their unit, or name their column `phase` to stretch the cycle to the period.",
      table.file, span, period_s));
}

Waveform one_cycle(std::vector<double> times_s, std::vector<double> values, double period_s) {
  while (times_s.back() - times_s.front() > period_s * (1 - 1e-6)) times_s.pop_back();
  values.resize(times_s.size());
  for (double& time : times_s) {
    time -= std::floor(time / period_s) * period_s;
    if (time < 0 || time >= period_s) time = 0;
  }
  const auto first = std::ranges::min_element(times_s) - times_s.begin();
  std::ranges::rotate(times_s, times_s.begin() + first);
  std::ranges::rotate(values, values.begin() + first);
  return {std::move(times_s), std::move(values), period_s};
}

}  // namespace

WaveformFile read_waveform(const std::filesystem::path& file, const WaveformOptions& options) {
  const Table table = read_table(file);
  if (table.columns() < 2 || table.rows() < 2) {
    throw InputError(table.origin(0) + ": a waveform needs two rows or more, each with a time and a value.");
  }
  const std::size_t time = time_column(table);
  const std::size_t value = value_column(table, time, options.column);
  std::vector<double> times;
  std::vector<double> values;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (row > 0 && table.at(row, time) <= times.back()) {
      throw InputError(
          fmt::format("{}: the time {} is not after the {} of line {}. Sort the rows, and give each its own time.",
                      table.origin(row), table.at(row, time), times.back(), table.lines[row - 1]));
    }
    times.push_back(table.at(row, time));
    values.push_back(table.at(row, value));
  }

  const double cycle = cycle_length(times, values);
  const double unit_s = seconds_per_unit(table, table.names[time], cycle, options);
  for (double& at : times) at *= unit_s;
  if (options.period_s) check_period(table, times, *options.period_s);
  return {one_cycle(std::move(times), std::move(values), options.period_s.value_or(cycle * unit_s)),
          value_unit_in(table.names[value])};
}

}  // namespace pumice
