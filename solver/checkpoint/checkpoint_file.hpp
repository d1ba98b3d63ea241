// The file of a checkpoint: named sections, a version and a checksum.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>

#include "platform/errors.hpp"
#include "solver/checkpoint/archive.hpp"

namespace pumice {

inline constexpr std::uint32_t kCheckpointFormat = 1;

using SectionStarts = std::vector<std::pair<std::string, std::uint64_t>>;

struct CheckpointNotWritten : ResourceError {
  CheckpointNotWritten(const std::filesystem::path& path, int error_number);
};

// It is damaged, or is not of this run.
struct CheckpointRefused : InputError {
  using InputError::InputError;
};

// Throws it in all processes if any has met an error.
void require_written(const std::filesystem::path& path, int error_number);

// Returns the number of an error, or 0.
[[nodiscard]] int flush_to_disk(const std::filesystem::path& path);

// Each process writes its own parts, and the leader all else. `finish` puts the file on the disk, or throws
// CheckpointNotWritten.
class CheckpointWriter final : public Archive {
 public:
  CheckpointWriter(Backend& backend, std::filesystem::path file);

  [[nodiscard]] bool is_loading() const override { return false; }
  void begin_section(std::string name) { starts_.emplace_back(std::move(name), written_); }
  void finish();

 private:
  void transfer(void* bytes, std::size_t count) override;
  void begin_part(std::uint64_t bytes_before) override;
  void end_part(std::uint64_t bytes_after) override;
  void skip_to(std::uint64_t place);
  void require_left(std::uint64_t /*items*/, std::size_t /*bytes_each*/) override {}
  [[noreturn]] void refuse() override;

  std::filesystem::path file_;
  std::ofstream out_;
  bool is_writing_ = team::leads();
  int error_number_ = 0;
  std::uint64_t written_ = 0;
  std::uint64_t checksum_ = 0;  // as if all that the others write were absent
  SectionStarts starts_;
};

// Throws InputError for a file that is damaged or of a later format.
class CheckpointReader final : public Archive {
 public:
  CheckpointReader(Backend& backend, std::filesystem::path file);

  [[nodiscard]] bool is_loading() const override { return true; }

  // Loads a section, if there is one of this name that has not been taken yet.
  bool take_section(std::string_view name, const std::function<void(Archive&)>& keep);
  [[nodiscard]] bool is_used_up() const { return sections_.empty(); }

 private:
  struct Section {
    std::string name;
    std::uint64_t start;
    std::uint64_t end;
  };

  void transfer(void* bytes, std::size_t count) override;
  void begin_part(std::uint64_t bytes_before) override { skip(bytes_before); }
  void end_part(std::uint64_t bytes_after) override { skip(bytes_after); }
  void skip(std::uint64_t bytes);
  void require_left(std::uint64_t items, std::size_t bytes_each) override;
  [[noreturn]] void refuse() override;
  void go_to(std::uint64_t start, std::uint64_t end);
  std::uint64_t checksum_of_first(std::uint64_t bytes);

  std::filesystem::path file_;
  std::ifstream in_;
  std::uint64_t left_ = 0;  // of the part that is being read
  std::vector<Section> sections_;
};

}  // namespace pumice
