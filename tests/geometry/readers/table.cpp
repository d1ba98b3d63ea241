// Tables of numbers, however they were saved.
#include "geometry/readers/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "platform/errors.hpp"
#include "tests/solver/text_files.hpp"
#include "tests/support/files.hpp"

namespace pumice::test {
namespace {

using Names = std::vector<std::string>;

Table read(const std::string& text) {
  const ScratchFolder folder;
  return read_table(write_text(folder / "table.csv", text));
}

void check_refused(const std::string& text, const char* cause) {
  CHECK_THROWS_WITH_AS(read(text), doctest::Contains(cause), InputError);
}

std::string as_utf16(const std::string& ascii, bool big_endian) {
  std::string bytes = big_endian ? "\xfe\xff" : "\xff\xfe";
  for (const char letter : ascii) bytes += big_endian ? std::string{'\0', letter} : std::string{letter, '\0'};
  return bytes;
}

TEST_CASE("a table reads the same in any mixture of styles") {
  std::mt19937 random(3);
  const auto pick = [&](std::initializer_list<const char*> choices) -> std::string {
    return choices.begin()[random() % choices.size()];
  };
  for (int trial = 0; trial < 500; ++trial) {
    const std::string separator = pick({",", ", ", ";", " ; ", "\t", " ", "   ", "|"});
    const std::string quote = pick({"", "", "\""});
    const std::string newline = pick({"\n", "\r\n", "\r"});
    const std::string end = (random() % 4 == 0 ? separator : pick({"", " ", " # checked, twice"})) + newline;
    const bool decimal_comma = random() % 2 == 0 && (separator[0] != ',' || !quote.empty());
    const bool has_header = random() % 2 == 0;
    const std::size_t columns = 2 + random() % 3;

    Table expected;
    std::string text;
    std::uint32_t line = 0;
    const auto add_line = [&](const Names& fields) {
      for (; random() % 4 == 0; ++line) text += pick({"", "  ", "# 1 note, or 2", "% 3", ";;"}) + newline;
      for (std::size_t c = 0; c < columns; ++c)
        text.append(c > 0 ? separator : "").append(quote + fields[c]).append(quote);
      text += end;
      ++line;
    };
    const Names names{"t [ms]", "Q (mL/s)", "x", "radius"};
    if (has_header) add_line(names);
    for (std::size_t rows = 1 + random() % 5; rows > 0; --rows) {
      Names fields;
      for (std::size_t c = 0; c < columns; ++c) {
        const double value = (static_cast<int>(random() % 4001) - 2000) / (random() % 3 == 0 ? 1.0 : 4.0);
        expected.values.push_back(value);
        fields.push_back(fmt::format(fmt::runtime(pick({"{}", "{:+.4f}", "{:.8E}"})), value));
        if (decimal_comma) std::ranges::replace(fields.back(), '.', ',');
      }
      add_line(fields);
      expected.lines.push_back(line);
    }

    INFO(text);
    const Table table = read(trial % 5 == 0 ? as_utf16(text, trial % 2 == 0) : pick({"", "\xef\xbb\xbf"}) + text);
    CHECK(table.values == expected.values);
    CHECK(table.lines == expected.lines);
    REQUIRE(table.columns() == columns);
    if (has_header) CHECK(table.names == Names(names.begin(), names.begin() + static_cast<int>(columns)));
  }
}

TEST_CASE("any text gives a whole table or an input error") {
  constexpr std::string_view kLetters = "0112,,..;; \t\n\n\n\r\"#e-([]x";
  std::mt19937 random(4);
  int tables = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    std::string text(random() % 16, ' ');
    for (char& letter : text) letter = kLetters[random() % kLetters.size()];
    try {
      const Table table = read(text);
      CHECK(table.values.size() == table.rows() * table.columns());
      CHECK(std::ranges::all_of(table.values, [](double value) { return std::isfinite(value); }));
      ++tables;
    } catch (const InputError& error) {
      check_mentions(error.what(), {"table.csv"});
    }
  }
  CHECK(tables > 50);
}

TEST_CASE("a header may follow titles, stand in a comment, or have its units below it") {
  CHECK(read("Flow, as measured\nHeart rate,63\n\nt,Q\n0,1\n").names == Names{"t", "Q"});
  CHECK(read("# x y\n1 2\n").names == Names{"x", "y"});
  CHECK(read("t;Q\ns;mL/s\n0;1\n").names == Names{"t [s]", "Q [mL/s]"});
  CHECK(read("id,x\n-,mm\n1,2\n").names == Names{"id", "x [mm]"});
  CHECK(read("start time\tflow rate\n0\t1\n").names == Names{"start time", "flow rate"});
  CHECK(read(",x,,y\n,1,,2\n").names == Names{"x", "y"});
  CHECK(read("x,y,note\n1,2,run 1\n3,4,\n").names == Names{"x", "y"});
  CHECK(read("Measured at rest\n0 1\n").names == Names{"", ""});
  CHECK(read("\u22121\u00a02.5D-1\n").values == std::vector{-1.0, 0.25});
}

TEST_CASE("a bad or ambiguous row is named, with the cause") {
  check_refused("t,Q\n0,1\n\n1,n/a\n", "table.csv, line 4: `n/a` is not a number");
  check_refused("0,1\n1,nan\n", "line 2: `nan` is not a number");
  check_refused("O.5,1\n1,2\n", "line 1: `O.5` is not a number");
  check_refused("0,1\n1,\n", "line 2: there is no value in column 2");
  check_refused("t,a,b\n0,,1\n1,2,3\n", "line 2: there is no value in column 2");
  check_refused("t,a,b\n0,n/a,1\n1,2,3\n", "line 2: `n/a` is not a number");
  check_refused("0,1\n#DIV/0!,2\n", "line 2: `#DIV/0!` is not a number");
  check_refused("t,Q\n#N/A,1\n1,2\n", "line 2: `#N/A` is not a number");
  check_refused("t Q\n0 ms 1\n1 ms 2\n", "line 2: `ms` is not a number");
  check_refused("0,1\n1,2\nTotal,3\n", "line 3: `Total`");
  check_refused("t,Q\n0,1,4,2\n", "line 1 names 2 columns");
  check_refused("0;1.234,5\n", "no thousands separator");
  check_refused("0\t900\n1\t1,100\n", "line 2: `1,100` may have a decimal mark or a thousands separator");
  check_refused("0,5;900\n1,5;1.100\n", "line 2: `1.100` may have");
  check_refused("t,Q\n", "no row of numbers");
  check_refused(std::string("PK\3\4\0\0", 6), "Save the table as CSV");
  CHECK_THROWS_WITH_AS(read_table("no/such.csv"), doctest::Contains("no/such.csv: cannot read"), InputError);
}

}  // namespace
}  // namespace pumice::test
