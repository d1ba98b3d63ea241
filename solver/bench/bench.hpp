// Measures speed and memory, each beside a baseline from the same run.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "backends/backend.hpp"

namespace pumice::bench {

struct Setup {
  Backend& backend;
  std::filesystem::path case_file;    // the sample
  std::vector<std::string> settings;  // as for --set
  std::optional<std::size_t> max_chunk_bytes;
  std::filesystem::path scratch;  // a folder for a section's own files
  int processes = 1;              // to compare with one
};

struct Figure {
  std::string key;  // with its unit, as in "copy_GB_s"
  double value;
};

struct Row {
  std::string name;
  std::vector<Figure> figures;
};

struct Table {
  std::string section;
  std::string subject;  // one line on what was measured
  std::vector<Row> rows;
};

// A section is one file, and one line in bench.cpp.
Table time_kernels(const Setup& setup);
Table time_whole_run(const Setup& setup);
Table time_fields(const Setup& setup);
Table time_flow(const Setup& setup);
Table time_tracer(const Setup& setup);
Table time_sweep(const Setup& given);
Table time_start(const Setup& setup);
Table time_grey(const Setup& setup);
Table time_reading(const Setup& setup);
Table time_processes(const Setup& setup);

struct Section {
  const char* name;
  Table (*measure)(const Setup&);
};
const std::vector<Section>& sections();

// The median time of `work` on the device, after a first call that warms up. Short work is repeated.
double median_seconds(Backend& backend, const std::function<void()>& work);

// Of a copy on the device, counting what is read and what is written.
double copy_bytes_per_second(Backend& backend, std::size_t bytes);

std::string as_text(const Table& table);
std::string as_json(const DeviceInfo& device, const std::vector<Table>& tables);

}  // namespace pumice::bench
