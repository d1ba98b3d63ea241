// The keys and values of a text header, each with its line.
#include "geometry/readers/header_entries.hpp"

#include <fmt/core.h>

#include "geometry/readers/header_text.hpp"

namespace pumice {
namespace {

std::string plain_key(std::string_view key) {
  std::string plain = lower_case(std::string(key));
  std::erase(plain, ' ');
  return plain;
}

}  // namespace

HeaderEntries::HeaderEntries(Bytes& bytes, const char* format)
    : bytes_(bytes),
      format_(format),
      text_(bytes.read_text(0, kMaxHeaderBytes)),
      end_(text_.starts_with("\xef\xbb\xbf") ? 3 : 0) {}

std::optional<std::string_view> HeaderEntries::next_line() {
  if (end_ >= kMaxHeaderBytes) bytes_.fail_damaged(fmt::format("a header may have {} bytes", kMaxHeaderBytes));
  if (end_ >= text_.size()) return std::nullopt;
  const std::size_t line_end = std::min(text_.find_first_of("\r\n", end_), text_.size());
  const std::string_view line = trimmed(std::string_view(text_).substr(end_, line_end - end_));
  end_ = line_end + (text_.compare(line_end, 2, "\r\n") == 0 ? 2 : 1);
  ++line_;
  return line;
}

void HeaderEntries::add(std::string_view key, std::string_view value) {
  const Entry entry{std::string(trimmed(value)), line_};
  const Entry& first = entries_.emplace(plain_key(trimmed(key)), entry).first->second;
  if (first.value != entry.value) {
    bytes_.fail(fmt::format("lines {} and {} both give {}. Keep one.", first.line, line_, trimmed(key)));
  }
}

bool HeaderEntries::has(std::string_view key) const { return entries_.contains(plain_key(key)); }

const std::string& HeaderEntries::text(std::string_view key) const {
  if (!has(key)) bytes_.fail(fmt::format("the {} header has no {}. Add it, or export the image again.", format_, key));
  return entries_.at(plain_key(key)).value;
}

std::vector<double> HeaderEntries::numbers(std::string_view key, std::size_t count, std::string_view separators) const {
  std::vector<double> values = numbers_in(text(key), separators);
  if (values.size() != count) fail(key, count == 1 ? "a number" : fmt::format("{} numbers, such as 0.5", count));
  return values;
}

int HeaderEntries::skip(std::string_view key) const {
  const double bytes = has(key) ? numbers(key, 1)[0] : 0;
  if (bytes != -1 && as_count(bytes) < 0) fail(key, "a count of bytes, or -1");
  return as_count(bytes);
}

void HeaderEntries::fail(std::string_view key, std::string_view expected) const {
  const Entry& entry = entries_.at(plain_key(key));
  bytes_.fail(fmt::format("line {}: {} is '{}', but must be {}.", entry.line, key, entry.value, expected));
}

}  // namespace pumice
