// 27 blocks of the sample as one `pumice sweep`, beside a `pumice run` for each.
#include <fmt/format.h>

#include "solver/bench/bench.hpp"
#include "solver/bench/own_process.hpp"
#include "solver/bench/sample_case.hpp"
#include "solver/run/permeability/sample.hpp"

namespace pumice::bench {
namespace {

constexpr int kLargestBlock = 128;
constexpr int kBlocksAlongAxis = 3;
constexpr int kBlockCount = kBlocksAlongAxis * kBlocksAlongAxis * kBlocksAlongAxis;

std::string crop_key(Axis axis) { return fmt::format("geometry.crop.{}=", axis_name(axis)); }

}  // namespace

Table time_sweep(const Setup& given) {
  const Case input = read_case(given.case_file, given.settings);
  const Sample sample = load_sample(input);
  const int shortest = std::ranges::min(sample.mask.size());
  const int edge = std::min(kLargestBlock, shortest / kBlocksAlongAxis);
  if (edge == 0) return {"sweep", "The sample is too thin to be cut into blocks", {}};
  Setup setup = given;
  if (!input.geometry.is_image() || input.resolved.find("geometry.crop") != nullptr) {
    setup.case_file = write_mirrored_case(setup.scratch, given.case_file, given.settings, shortest);
    setup.settings.clear();
  }
  setup.settings.insert(setup.settings.end(), {"permeability.axes=[x, y, z]", "output.fields=[]"});

  std::array<std::string, kBlocksAlongAxis> ranges;
  for (int i = 0; i < kBlocksAlongAxis; ++i) ranges[i] = fmt::format("[{}, {}]", i * edge, (i + 1) * edge);
  const std::filesystem::path folder = setup.scratch / "sweep";
  const auto time_all = [&] {
    std::vector<std::string> words{"--set", "sweep=null"};
    for (const Axis axis : kAxes)
      words.insert(words.end(), {"--vary", crop_key(axis) + fmt::to_string(fmt::join(ranges, ","))});
    return process_seconds(setup, "sweep", folder, words);
  };

  double separate = 0;
  for (int block = 0; block < kBlockCount; ++block) {
    std::vector<std::string> words;
    for (int rest = block; const Axis axis : kAxes) {
      words.insert(words.end(), {"--set", crop_key(axis) + ranges[rest % kBlocksAlongAxis]});
      rest /= kBlocksAlongAxis;
    }
    separate += process_seconds(setup, "run", folder / std::to_string(block), words);
  }
  const auto row_of = [&](const char* name, double seconds) {
    return Row{name, {{"process_s", seconds}, {"speed_up", separate / seconds}}};
  };
  std::vector<Row> rows{row_of("separate runs", separate)};
  rows.push_back(row_of("one sweep", time_all()));
  rows.push_back(row_of("the same sweep again", time_all()));
  std::filesystem::remove_all(folder);
  return {"sweep",
          fmt::format("{} blocks of {}^3 from {}, on three axes, with no fields", kBlockCount, edge, sample.name),
          rows};
}

}  // namespace pumice::bench
