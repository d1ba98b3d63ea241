// pumice post, and the same utilities in a case.
#include <cstring>

#include "tests/solver/cli/program.hpp"

namespace pumice::test {
namespace {

struct PostShell : Shell {
  void post(const std::string& arguments) const {
    const Outcome outcome = pumice("post " + arguments);
    REQUIRE_MESSAGE(outcome.exit == 0, outcome.err);
  }

  void check_refused(const std::string& arguments, std::initializer_list<std::string> parts) const {
    const auto before = snapshot(folder.path());
    const Outcome outcome = pumice(arguments);
    CHECK(outcome.exit == 2);
    check_mentions(outcome.err, parts);
    CHECK(snapshot(folder.path()) == before);
  }

  [[nodiscard]] std::string text(const std::string& name) const { return read_text(folder / name); }

  [[nodiscard]] std::vector<float> floats(const std::string& name) const {
    const std::string bytes = text(name);
    std::vector<float> values(bytes.size() / sizeof(float));
    std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
  }

  [[nodiscard]] std::vector<float> field(const std::string& file, const std::string& name) const {
    post("transpose --order zyx --overwrite --output field.raw --member " + name + " " + file);
    return floats("field.raw");
  }
};

TEST_CASE_FIXTURE(PostShell, "post transposes, pads and crops from one format to another") {
  write_text(folder / "a.raw", "abcdef");
  post("transpose a.raw --input-size 3 2 1 --order zxy --output b.tif");
  post("pad --size 3 2 2 b.tif --output new/c.npy");
  CHECK(text("new/c.npy").substr(128) == std::string("ad\0be\0\0\0\0\0\0\0", 12));
  check_mentions(text("new/c.npy"), {"'<u1'", "(2, 2, 3)"});
  const Outcome cropped = pumice("post pad new/c.npy --size 1 2 1 --offset -1 0 0 --output d.raw");
  CHECK(text("d.raw") == "de");
  check_mentions(cropped.out, {"cropped"});
  check_mentions(cropped.err, {"cpu"});
}

TEST_CASE_FIXTURE(PostShell, "the filter has zero borders and the median edge borders, unless told otherwise") {
  write_text(folder / "a.raw", "@\x80");
  post("filter a.raw --input-size 2 1 1 --output zero.raw");
  CHECK(floats("zero.raw") == std::vector<float>{16, 20});
  post("filter a.raw --input-size 2 1 1 --borders edge --passes 2 --output edge.raw");
  CHECK(floats("edge.raw") == std::vector<float>{88, 104});
  write_text(folder / "b.raw", "aazbb");
  post("median b.raw --input-size 5 1 1 --output median.raw");
  CHECK(text("median.raw") == "aabbb");
}

TEST_CASE_FIXTURE(PostShell, "several inputs give the median over time, of all or of a sliding window") {
  for (int i = 0; const char* frame : {"ad", "zc", "bb", "ca"})
    write_text(folder / (std::to_string(++i) + ".raw"), frame);
  post("median ?.raw --input-size 2 1 1 --output all.raw");
  CHECK(floats("all.raw") == std::vector<float>{98.5, 98.5});
  post("median ?.raw --input-size 2 1 1 --window 3 --output slide.raw");
  CHECK(text("slide_0003.raw") == "bc");
  CHECK(text("slide_0004.raw") == "cb");
}

TEST_CASE_FIXTURE(PostShell, "post loses no file") {
  write_text(folder / "a.raw", "abcdef");
  write_text(folder / "a.mhd", "NDims = 3\nDimSize = 3 2 1\nElementType = MET_UCHAR\nElementDataFile = a.raw\n");
  std::filesystem::create_hard_link(folder / "a.raw", folder / "link.raw");
  check_refused("post filter a.raw --input-size 3 2 1 --overwrite --output ./a.raw", {"also an input"});
  check_refused("post filter a.mhd --overwrite --output link.raw", {"also an input", "a.mhd"});

  write_text(folder / "b.raw", "mine");
  check_mentions(pumice("post pad a.mhd --size 3 1 1 --output b.raw").out, {"b.earlier1.raw"});
  CHECK(text("b.earlier1.raw") == "mine");
  post("pad a.mhd --size 2 1 1 --overwrite --output b.raw");
  CHECK(text("b.raw") == "ab");

  const auto before = snapshot(folder.path());
  for (const std::string ending : {"raw", "tif", "npy"}) {
    CHECK(pumice("post pad a.mhd --size 99 99 9 --overwrite --output b." + ending, "ulimit -f 8;").exit == 5);
  }
  CHECK(snapshot(folder.path()) == before);
}

TEST_CASE_FIXTURE(PostShell, "post says what is wrong with its inputs") {
  write_text(folder / "a.raw", "abcdef");
  post("pad a.raw --input-size 3 2 1 --size 3 2 2 --output a.npy");
  post("pad a.npy --size 3 2 3 --output b.npy");
  check_refused("post median a.npy b.npy --output c.npy", {"a.npy", "3 x 2 x 2", "b.npy", "3 x 2 x 3"});
  check_refused("post median a.npy a.npy --window 3 --output c.npy", {"window of 3"});
  check_refused("post median $(yes a.npy | head -65) --output c.npy", {"at most 64"});
  check_refused("post filter a.npy b.npy --output c.npy", {"one input"});
  check_refused("post filter a.raw --output c.npy", {"--input-size NX NY NZ"});
  check_refused("post filter a.npy --output c.png", {"c.png", ".vti, .npy, .tif or .raw"});
  check_refused("post transpose a.npy --order xxz --output c.npy", {"xxz", "pumice post transpose --help"});
}

TEST_CASE_FIXTURE(PostShell, "a case's output section does what post does to its file") {
  write_rock(duct_along_y());
  CHECK(solve().has("fields/y/file"));
  check_refused("post filter rock.out/flow_y.vti --output a.npy", {"velocity, pressure", "--member"});
  post("median rock.out/flow_y.vti --output a.vti");
  post("filter a.vti --passes 2 --output b.vti");
  post("transpose b.vti --order xzy --output c.vti");
  post("pad c.vti --size 32 41 20 --output d.vti");
  CHECK(solve("--set 'output={median: true, filter: 2, transpose: xzy, pad: [32, 41, 20]}'").has("fields/y/file"));
  CHECK(text("rock.out/flow_y.vti") == text("d.vti"));
  CHECK(field("d.vti", "velocity").size() == 3 * 32 * 41 * 20);
  check_refused("run rock.yaml --set output.pad=8", {"output.pad", "20 x 30 x 40"});
  check_refused("run rock.yaml --set 'output={filter: 1, layout: sparse}'", {"output.layout"});
}

TEST_CASE_FIXTURE(PostShell, "a run writes the median of its last pairs of steps") {
  write_rock(duct_along_y());
  const auto steps = static_cast<int>(solve("--set permeability.tolerance=5%").number("steps"));
  const std::vector<float> first = field("rock.out/flow_y.vti", "velocity");
  CHECK(solve("--set permeability.tolerance=5% --set output.time_median=3").number("steps") == steps + 4);
  const std::vector<float> median = field("rock.out/flow_y.vti", "velocity");
  // The flow is still speeding up, so the middle one of three frames is the one after a further pair.
  const std::string limit = std::to_string(steps + 2);
  CHECK(
      pumice("run rock.yaml --backend cpu --set permeability.tolerance=0.001% --set solver.max_steps=" + limit).exit ==
      3);
  const std::size_t centre = 3 * ((16 * 30 + 15) * 20 + 12) + kY;
  CHECK(median[centre] == field("rock.out/flow_y.vti", "velocity")[centre]);
  CHECK(median[centre] != first[centre]);
}

TEST_CASE_FIXTURE(PostShell, "a case cleans and pads its geometry") {
  Mask specks = duct_along_y();
  specks.set({1, 5, 2}, true);
  specks.set({12, 15, 16}, false);
  write_rock(specks);
  // The median also takes the duct's four edges.
  CHECK(relative_error(solve("--set geometry.median=true").number("porosity/total"), (12 * 10 - 4) / 800.0) < 1e-9);
  write_rock(duct_along_y());
  const Result padded = solve("--set 'geometry.pad={x: [15, 5], z: 20}'");
  CHECK(relative_error(padded.number("permeability/y/voxel2"), kDuctVoxel2 / 4) < 1e-3);
}

}  // namespace
}  // namespace pumice::test
