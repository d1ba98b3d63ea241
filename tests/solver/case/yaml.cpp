// YAML as people and programs save it, and its limits.
#include "solver/case/yaml.hpp"

#include <fmt/core.h>

#include <random>

#include "tests/solver/case/case_files.hpp"

namespace pumice::test {
namespace {

std::string replaced(const std::string& text, char from, const std::string& to) {
  std::string changed;
  for (const char letter : text) changed += letter == from ? to : std::string(1, letter);
  return changed;
}

TEST_CASE_FIXTURE(CaseFiles, "a case reads the same however it was saved") {
  const std::string clean = kRock;
  std::string utf16 = "\xff\xfe";
  for (const char letter : clean) utf16 += std::string{letter, '\0'};
  const std::string json =
      "{\n\t\"study\": \"permeability\",\n\t\"geometry\": {\n\t\t\"image\": \"rock.raw\",\n"
      "\t\t\"voxel_size\": \"5.345 um\",\n\t\t\"fluid_value\": 0\n\t}\n}\n";
  for (const std::string& saved :
       {"\xef\xbb\xbf" + clean, replaced(clean, '\n', "\r\n"), replaced(clean, '\n', " \t\n"), utf16, json,
        "# A rock\r" + replaced(clean, '\n', "\r"), "---\n" + clean + "...\n", clean + "---\n",
        clean + "solver:\n  # precision: float64\n"}) {
    CAPTURE(saved);
    CHECK(read(saved).resolved_yaml() == read(clean).resolved_yaml());
  }
}

TEST_CASE_FIXTURE(CaseFiles, "aliases and merge keys are expanded, and a section's own keys win") {
  const Case rock = read(std::string(kRock) +
                         "  crop: {x: &range [1, 3], y: *range}\n"
                         "solver: {max_steps: 7, <<: {max_steps: 9, precision: float64}}\n");
  CHECK(rock.geometry.crop[kY]->last == 3);
  CHECK(rock.permeability.solver.max_steps == 7);
  CHECK(rock.permeability.solver.precision == Precision::float64);
}

TEST_CASE_FIXTURE(CaseFiles, "broken YAML gets its line") {
  check_mentions(refusal("study: permeability\ngeometry:\n\timage: rock.raw\n"), {"line 3", "tab"});
  check_mentions(refusal(std::string(kRock) + "\tsize: 4\n"), {"line 6", "tab"});
  check_mentions(refusal("study: permeability\ngeometry: {image: ]\n"), {"line 2", "not valid YAML"});
  check_mentions(refusal(std::string(kRock) + "---\n" + kRock), {"line 7", "second document"});
  check_mentions(refusal("study:\u00a0permeability\ngeometry: {}\n"), {"line 1", "no-break space"});
  check_mentions(refusal("geometry:\n\u00a0\u00a0image: rock.raw\n"), {"line 2", "no-break space"});
  check_mentions(refusal(","), {"line 1", "not valid YAML"});
  check_mentions(refusal("a: &a [*a]\n"), {"line 1", "inside itself"});
}

TEST_CASE_FIXTURE(CaseFiles, "a case past a limit is refused") {
  std::string bomb = "a0: &a0 [x, x]\n";
  for (int level = 1; level < 30; ++level) bomb += fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}]\n", level, level - 1);
  check_mentions(refusal(bomb), {"too large", "aliases"});
  check_mentions(refusal("a: &a " + std::string(kMaxCaseBytes / 2, 'x') + "\nb: [*a, *a]\n"), {"too large"});
  check_mentions(refusal(std::string(100'000, '[')), {"too large", "32 levels"});
  check_mentions(refusal(kRock + std::string(kMaxCaseBytes, '#')), {"at most"});
}

TEST_CASE_FIXTURE(CaseFiles, "a damaged case is refused, or its resolved form reads back the same") {
  const std::string whole = read(kSlit).resolved_yaml();
  const std::string_view letters = " \t\n:,-[]{}&*#'\"|<%.0e";
  std::mt19937 random(1);
  int accepted = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    std::string text = whole;
    for (int edit = 0; edit <= trial % 3; ++edit) {
      const std::size_t at = random() % text.size();
      const std::size_t removed = random() % 2;
      text.replace(at, removed, 1, letters[random() % letters.size()]);
    }
    CAPTURE(text);
    if (const std::string message = refusal(text); message != "no refusal") {
      check_mentions(message, {"rock.yaml"});
      continue;
    }
    const std::string resolved = read(text).resolved_yaml();
    CHECK(read(resolved).resolved_yaml() == resolved);
    ++accepted;
  }
  CHECK(accepted > 20);
}

}  // namespace
}  // namespace pumice::test
