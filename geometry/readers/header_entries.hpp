// The keys and values of a text header, each with its line.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "geometry/readers/bytes.hpp"

namespace pumice {

inline constexpr std::size_t kMaxHeaderBytes = std::size_t{1} << 20;

// Keys match whatever their spaces and the case of their letters. Faults are thrown as InputError.
class HeaderEntries {
 public:
  // Reads the start of the file.
  HeaderEntries(Bytes& bytes, const char* format);

  // The next line without the blanks around it, or nothing at the end of the text.
  std::optional<std::string_view> next_line();
  [[nodiscard]] int line_number() const { return line_; }
  [[nodiscard]] std::size_t end() const { return end_; }  // of that line

  // From that line. A key may come again only with the same value.
  void add(std::string_view key, std::string_view value);

  [[nodiscard]] bool has(std::string_view key) const;
  [[nodiscard]] const std::string& text(std::string_view key) const;
  [[nodiscard]] std::vector<double> numbers(std::string_view key, std::size_t count,
                                            std::string_view separators = " \t") const;

  // A count of bytes to pass over, which is 0 if the key is absent. -1 says that the voxels end the file.
  [[nodiscard]] int skip(std::string_view key) const;

  [[noreturn]] void fail(std::string_view key, std::string_view expected) const;

 private:
  struct Entry {
    std::string value;
    int line;
  };

  Bytes& bytes_;
  const char* format_;
  std::string text_;
  std::size_t end_;
  int line_ = 0;
  std::map<std::string, Entry> entries_;
};

}  // namespace pumice
