// What the runs of a sweep share: geometry, and the room in memory.
#include <thread>

#include "solver/run/flow/prepare.hpp"
#include "solver/run/permeability/sample.hpp"
#include "solver/sweep/admission.hpp"
#include "tests/solver/case/case_files.hpp"

namespace pumice::test {
namespace {

TEST_CASE_FIXTURE(CaseFiles, "an image is read once for many crops, and a sample is prepared once for many runs") {
  write_text(image, std::string(40, '\0') + std::string(24, '\1'));
  GeometryCache cache(true);
  const auto sample = [&](const std::string& setting) {
    return prepared_sample(read(kRock, {"geometry.size=4", setting}), &cache, [] {});
  };
  const auto first = sample("fluid.viscosity=1 cP");
  write_text(image, "no longer an image");
  CHECK(sample("solver.precision=float64") == first);
  CHECK(sample("permeability.boundaries=periodic")->pores.boundaries() == Boundaries::periodic);
  CHECK(first.use_count() == 1);
  CHECK(sample("geometry.crop.z=[2, 4]")->pores.fluid_count() == 8);
  CHECK(sample("geometry.fluid_value=1")->pores.fluid_count() == 24);
  CHECK_THROWS_AS(sample("geometry.order=xyz"), InputError);
}

TEST_CASE("a flow's cells are kept for other conditions, but not for other openings or another lattice") {
  GeometryCache cache(false);
  const auto region = [&](const std::string& setting) {
    const Case input = read_case(source_folder() / "cases/windkessel.yaml", std::vector{setting});
    return prepare_flow(input, load_geometry(input), &cache).kept_region;
  };
  for (const char* other :
       {"openings.outlet.extension=1 mm", "solver.collision=cumulant", "geometry.spacing=0.25 mm"}) {
    const auto first = region("openings.inlet.flow=0.05 mL/s");
    CHECK(region("fluid.density=1000 kg/m3") == first);
    CHECK(region(other) != first);
  }
}

TEST_CASE("runs overlap only with room to spare, and only small ones more than two at once") {
  constexpr std::size_t kGB = 1'000'000'000;
  const MemoryEstimate room{80 * kGB, 128 * kGB};
  CHECK(may_join(0, {}, {100 * kGB, 0}, room));
  CHECK(may_join(1, {10 * kGB, kGB}, {10 * kGB, kGB}, room));
  CHECK(!may_join(1, {30 * kGB, kGB}, {30 * kGB, kGB}, room));
  CHECK(!may_join(1, {0, 60 * kGB}, {0, kGB}, room));
  CHECK(!may_join(2, {2 * kGB, 0}, {kGB, 0}, room));
  CHECK(may_join(7, {kGB / 2, 0}, {kGB / 20, 0}, room));
}

TEST_CASE("runs at the same time have back ends of their own, and one that does not fit waits") {
  const PendingBackend backend = start_backend(BackendKind::cpu, 0);
  Admission admission(backend);
  const MemoryEstimate small{0, 1000};
  std::future<void> large;
  {
    Admission::Ticket first(admission);
    const Backend& one = first.admit(small);
    Admission::Ticket second(admission);
    CHECK(&second.admit(small) != &one);
    large = std::async(std::launch::async,
                       [&] { Admission::Ticket(admission).admit(MemoryEstimate{0, available_host_bytes()}); });
    CHECK(large.wait_for(std::chrono::milliseconds(100)) == std::future_status::timeout);
  }
  large.get();
}

}  // namespace
}  // namespace pumice::test
