// A table is lines of text, of which the last may name the columns, and then rows that are all laid out like the first.
#include "geometry/readers/table.hpp"

#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <utility>

#include "geometry/readers/endings.hpp"
#include "geometry/readers/header_text.hpp"
#include "geometry/readers/table_fields.hpp"
#include "platform/errors.hpp"
#include "platform/host_memory.hpp"

namespace pumice {
namespace {

std::string from_utf16(std::string bytes) {
  std::string text(2 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &in, &unread, &out, &room);
  iconv_close(converter);
  text.resize(text.size() - room);
  return unread == 0 ? text : text + '\0';
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  std::string result;
  std::size_t done = 0;
  for (std::size_t at = 0; (at = text.find(from, done)) != std::string::npos; done = at + from.size()) {
    result.append(text, done, at - done).append(to);
  }
  if (done > 0) text = std::move(result.append(text, done));
}

// In UTF-8, with plain line ends, spaces and minus signs.
std::string read_plain_text(const std::filesystem::path& file) {
  const auto fail = [&](std::string_view cause) { throw InputError(fmt::format("{}: {}", file.string(), cause)); };
  std::error_code error;
  if (std::filesystem::file_size(file, error) == 0) return "";
  if (error) fail(fmt::format("cannot read the table ({}). Check the path.", error.message()));
  const BytesPtr bytes = unpacked(file, open_file(file));
  const std::size_t size = bytes->size_up_to(kMaxTableBytes + 1);
  if (size > kMaxTableBytes) fail(fmt::format("a table may have at most {} bytes. Check the path.", kMaxTableBytes));
  constexpr std::size_t kMemoryPerByte = 8;  // the text, and its numbers while their list grows
  require_host_memory("Reading " + file.string(), kMemoryPerByte * size);
  std::string text = bytes->read_text(0, size);
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) text = from_utf16(std::move(text));
  if (text.find('\0') != std::string::npos) fail("this is not plain text. Save the table as CSV, in UTF-8.");
  constexpr auto kPlainForms = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"\r\n", "\n"}, {"\r", "\n"}, {"\ufeff", ""}, {"\u00a0", " "}, {"\u202f", " "}, {"\u2212", "-"}});
  for (const auto& [from, to] : kPlainForms) replace_all(text, from, to);
  return text;
}

constexpr std::string_view kCommentMarks = "#%/!";

bool is_comment(std::string_view line) {
  return line.front() == '#' ? starts_comment(line) : kCommentMarks.find(line.front()) != std::string_view::npos;
}

// Splits at blanks, but keeps a unit with its name.
std::vector<std::string> words_of(std::string_view line) {
  Fields fields;
  split_fields(line, kBlanks, fields);
  std::vector<std::string> words;
  for (const std::string_view field : fields) {
    const bool is_unit = field.find_first_of("[(/") == 0 && !words.empty() && words.back().find_first_of("[(") != 0;
    if (is_unit || (!words.empty() && words.back().ends_with('/'))) {
      words.back().append(" ").append(field);
    } else {
      words.emplace_back(field);
    }
  }
  return words;
}

// A column with no unit may have a dash or nothing.
bool are_units(const std::vector<std::string>& fields) {
  constexpr auto kUnits = std::to_array<std::string_view>({"s", "sec", "ms", "m", "cm", "mm", "um", "\u00b5m"});
  const auto first =
      std::ranges::find_if(fields, [](const std::string& field) { return !field.empty() && field != "-"; });
  if (first == fields.end()) return std::ranges::count(fields, "-") > 0;
  return first->find_first_of("[(") == 0 || std::ranges::find(kUnits, *first) != kUnits.end();
}

class TableParser {
 public:
  explicit TableParser(std::string file) { table_.file = std::move(file); }

  Table parse(std::string_view text, std::string_view heading) && {
    if (const std::size_t last = text.rfind(heading); !heading.empty() && last != std::string_view::npos) {
      table_.preamble = text.substr(0, last + heading.size());
      line_ = static_cast<std::uint32_t>(std::ranges::count(table_.preamble, '\n'));
      text.remove_prefix(table_.preamble.size());
    }
    for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
      end = std::min(text.find('\n', start), text.size());
      ++line_;
      const std::string_view line = trimmed(text.substr(start, end - start));
      if (line.find_first_not_of(",;|\" \t") == std::string_view::npos) continue;
      if (used_.empty() && (is_comment(line) || !begin_rows(line))) {
        above_.push_back({line, line_});
        table_.preamble.append(line).append("\n");
      } else if (!is_comment(line)) {
        add_row(line);
      }
    }
    if (used_.empty()) {
      throw InputError(table_.file + ": there is no row of numbers. Check the file, and put any units in the header.");
    }
    check_marks();
    return std::move(table_);
  }

 private:
  struct Place {
    std::string_view text;
    std::uint32_t line = 0;
  };

  // Of a decimal point or comma.
  struct MarkUse {
    Place first;
    bool is_decimal = false;  // in a number where it cannot group thousands
  };

  [[noreturn]] void fail(std::uint32_t line, std::string_view cause_and_cure) const {
    throw InputError(fmt::format("{}, line {}: {}", table_.file, line, cause_and_cure));
  }

  [[noreturn]] void fail_number(const Place& field) const {
    const bool grouped = field.text.find_first_not_of("+-0123456789.,' ") == std::string_view::npos &&
                         field.text.find_first_of(".,' ") != std::string_view::npos;
    fail(field.line, fmt::format("`{}` is not a number. {}", field.text.substr(0, 40),
                                 grouped ? "Write it with no thousands separator, and separate all columns alike."
                                         : "Correct it, or start the line with # to leave it out."));
  }

  // The first row is the first line that starts with a number.
  bool begin_rows(std::string_view line) {
    separator_ = separator_of(line);
    split_fields(line, separator_, fields_);
    const auto first = std::ranges::find_if_not(fields_, &std::string_view::empty);
    if (first == fields_.end() || !number_in(*first)) return false;
    for (std::size_t f = 0; f < fields_.size(); ++f) {
      if (starts_like_number(fields_[f]) || number_in(fields_[f])) used_.push_back(f);
    }
    first_row_ = fields_;
    name_columns();
    return true;
  }

  // Empty unless the line has a field for each column.
  std::vector<std::string> names_in(std::string_view line) {
    line.remove_prefix(std::min(line.find_first_not_of(kCommentMarks), line.size()));
    std::vector<std::string> names;
    split_fields(line, separator_ == kBlanks ? '\t' : separator_, fields_);
    if (fields_.size() > used_.back()) {
      named_fields_ = fields_.size();
      for (const std::size_t f : used_) names.emplace_back(fields_[f]);
      return names;
    }
    for (const char separator : {'\t', ';', ','}) {
      split_fields(line, separator, fields_);
      if (fields_.size() == used_.size()) return {fields_.begin(), fields_.end()};
    }
    names = words_of(line);
    return names.size() == used_.size() ? names : std::vector<std::string>{};
  }

  // The header is the last line of text, or failing any, the last comment. It may have a line of units below it.
  void name_columns() {
    if (!std::ranges::all_of(above_, is_comment, &Place::text)) {
      std::erase_if(above_, [](const Place& line) { return is_comment(line.text); });
    }
    if (!above_.empty()) table_.names = names_in(above_.back().text);
    if (!above_.empty() && !is_comment(above_.back().text)) check_header(above_.back());
    if (std::ranges::any_of(table_.names, [](const std::string& name) { return number_in(name).has_value(); })) {
      table_.names.clear();
    }
    if (above_.size() > 1 && are_units(table_.names)) {
      const std::vector<std::string> upper = names_in(above_[above_.size() - 2].text);
      for (std::size_t c = 0; c < upper.size(); ++c) {
        std::string& unit = table_.names[c];
        if (unit == "-") unit.clear();
        if (!unit.empty() && unit.find_first_of("[(") != 0) unit = fmt::format("[{}]", unit);
        unit = trimmed(fmt::format("{} {}", upper[c], unit));
      }
    }
    table_.names.resize(used_.size());
  }

  // Neither a first row with a slip in it, nor rows split in the wrong places, may pass in silence.
  void check_header(const Place& header) {
    split_fields(header.text, separator_, fields_);
    if (fields_.size() == first_row_.size() &&
        std::ranges::any_of(fields_, [](std::string_view field) { return number_in(field).has_value(); })) {
      fail_number({fields_[used_[0]], header.line});
    }
    if (table_.names.empty() && separator_ != kBlanks && fields_.size() > 1) {
      fail(line_, fmt::format("the row has {} values, but line {} names {} columns. Name each column, and with decimal "
                              "commas, put semicolons between the columns.",
                              used_.size(), header.line, fields_.size()));
    }
  }

  // Beside the numbers there may be empty columns, and notes in columns that the header names.
  void check_unused(std::size_t f) const {
    if (fields_[f].empty() || (f < named_fields_ && !number_in(fields_[f]))) return;
    if (!number_in(fields_[f])) fail_number({fields_[f], line_});
    if (f < first_row_.size() && !first_row_[f].empty()) fail_number({first_row_[f], table_.lines.front()});
    fail_missing(table_.lines.front(), f, line_);
  }

  [[noreturn]] void fail_missing(std::uint32_t line, std::size_t f, std::uint32_t fuller_line) const {
    fail(line, fmt::format("there is no value in column {}, where line {} has one. Give each row the same columns, "
                           "separated alike, or start the line with # to leave it out.",
                           f + 1, fuller_line));
  }

  void add_row(std::string_view line) {
    table_.lines.push_back(line_);
    split_fields(line, separator_, fields_);
    fields_.resize(std::max(fields_.size(), used_.back() + 1));
    for (std::size_t f = 0, column = 0; f < fields_.size(); ++f) {
      if (column == used_.size() || used_[column] != f) {
        check_unused(f);
        continue;
      }
      ++column;
      const std::string_view field = fields_[f];
      if (field.empty()) fail_missing(line_, f, table_.lines.front());
      const std::optional number = number_in(field);
      if (!number) fail_number({field, line_});
      table_.values.push_back(*number);
      note_mark(points_, '.', field);
      note_mark(commas_, ',', field);
    }
  }

  void note_mark(MarkUse& use, char mark, std::string_view number) const {
    if (use.is_decimal || number.find(mark) == std::string_view::npos) return;
    if (use.first.line == 0) use.first = {number, line_};
    use.is_decimal = !may_be_thousands(number);
  }

  // Semicolons go with decimal commas, and other separators with points. Any other mark must prove to be decimal.
  void check_marks() const {
    const auto check = [&](const MarkUse& use, const MarkUse& other, bool is_usual) {
      if (use.first.line == 0 || use.is_decimal || (is_usual && !other.is_decimal)) return;
      fail(use.first.line, fmt::format("`{}` may have a decimal mark or a thousands separator. Save the table with "
                                       "decimal points, commas between the columns, and no thousands separators.",
                                       use.first.text));
    };
    check(commas_, points_, separator_ == ';');
    check(points_, commas_, separator_ != ';');
  }

  Table table_;
  std::uint32_t line_ = 0;
  std::vector<Place> above_;  // the lines before the first row
  char separator_ = ',';
  std::vector<std::size_t> used_;  // the fields that hold the columns
  std::size_t named_fields_ = 0;
  Fields first_row_;
  Fields fields_;
  MarkUse points_;
  MarkUse commas_;
};

}  // namespace

std::string Table::origin(std::size_t row) const { return fmt::format("{}, line {}", file, lines[row]); }

Table read_table(const std::filesystem::path& file, std::string_view heading) {
  return TableParser(file.string()).parse(read_plain_text(file), heading);
}

}  // namespace pumice
