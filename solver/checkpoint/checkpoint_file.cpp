// The signature and the format, the sections, their index, the place of the index, and a CRC-32 of all before it.
#include "solver/checkpoint/checkpoint_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>
#include <zlib.h>

#include <bit>
#include <cerrno>
#include <cstring>

namespace pumice {
namespace {

static_assert(std::endian::native == std::endian::little);

using Signature = std::array<char, 20>;
constexpr Signature kSignature{"Pumice checkpoint\n"};
constexpr std::uint64_t kHeadBytes = sizeof kSignature + sizeof kCheckpointFormat;
constexpr std::uint64_t kTailBytes = 2 * sizeof(std::uint64_t);

std::uint64_t add_to_checksum(std::uint64_t checksum, const void* bytes, std::size_t count) {
  return count == 0 ? checksum : crc32_z(checksum, static_cast<const Bytef*>(bytes), count);
}

// A CRC is linear. If each process passes over the bytes of the others, their checksums add up to that of the whole.
std::uint64_t pass_over(std::uint64_t checksum, std::uint64_t count) {
  return crc32_combine(checksum, 0, static_cast<z_off_t>(count));
}

std::uint64_t checksum_of_all(std::uint64_t own) { return team::combined(own, team::Combine::bitwise_xor); }

}  // namespace

CheckpointNotWritten::CheckpointNotWritten(const std::filesystem::path& path, int error_number)
    : ResourceError(fmt::format("No checkpoint was taken, since {} cannot be written: {}.", path.string(),
                                std::strerror(error_number))) {}

void require_written(const std::filesystem::path& path, int error_number) {
  if (const int any = team::most(error_number); any != 0) throw CheckpointNotWritten(path, any);
}

int flush_to_disk(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  // EINVAL means a file system that cannot.
  const int error = descriptor >= 0 && (fsync(descriptor) == 0 || errno == EINVAL) ? 0 : errno;
  if (descriptor >= 0) close(descriptor);
  return error;
}

CheckpointWriter::CheckpointWriter(Backend& backend, std::filesystem::path file)
    : Archive(backend), file_(std::move(file)) {
  for (const bool creates : {true, false}) {
    const bool opens = creates == team::leads();
    if (opens) out_.open(file_, creates ? std::ios::binary : std::ios::binary | std::ios::in);
    require_written(file_, opens && !out_ ? errno : 0);
  }
  Signature signature = kSignature;
  std::uint32_t format = kCheckpointFormat;
  (*this)(signature, format);
}

void CheckpointWriter::transfer(void* bytes, std::size_t count) {
  if (!is_writing_) return;
  if (out_ && !out_.write(static_cast<const char*>(bytes), static_cast<std::streamsize>(count))) error_number_ = errno;
  checksum_ = add_to_checksum(checksum_, bytes, count);
  written_ += count;
}

void CheckpointWriter::skip_to(std::uint64_t place) {
  if (place == written_) return;
  checksum_ = pass_over(checksum_, place - written_);
  written_ = place;
  if (out_ && !out_.seekp(static_cast<std::streamoff>(place))) error_number_ = errno;
}

void CheckpointWriter::begin_part(std::uint64_t bytes_before) {
  skip_to(team::most(written_) + bytes_before);
  is_writing_ = true;
}

void CheckpointWriter::end_part(std::uint64_t bytes_after) {
  skip_to(written_ + bytes_after);
  is_writing_ = team::leads();
}

void CheckpointWriter::finish() {
  std::uint64_t index_start = written_;
  (*this)(starts_, index_start);
  skip_to(team::most(written_));
  std::uint64_t checksum = checksum_of_all(checksum_);
  (*this)(checksum);
  out_.close();
  if (error_number_ == 0) error_number_ = out_ ? flush_to_disk(file_) : errno;
  require_written(file_, error_number_);
}

void CheckpointWriter::refuse() { throw CheckpointNotWritten(file_, errno); }

CheckpointReader::CheckpointReader(Backend& backend, std::filesystem::path file)
    : Archive(backend), file_(std::move(file)), in_(file_, std::ios::binary) {
  const std::uint64_t size = std::filesystem::file_size(file_);
  Signature signature{};
  std::uint32_t format = 0;
  go_to(0, size);
  (*this)(signature, format);
  if (signature != kSignature || size < kHeadBytes + kTailBytes) refuse();
  if (format != kCheckpointFormat) {
    throw InputError(fmt::format("The checkpoint {} has format {}, and this version reads format {}. Use a later one.",
                                 file_.string(), format, kCheckpointFormat));
  }
  std::uint64_t index_start = 0;
  std::uint64_t checksum = 0;
  go_to(size - kTailBytes, size);
  (*this)(index_start, checksum);
  if (checksum != checksum_of_first(size - sizeof checksum)) refuse();

  SectionStarts starts;
  go_to(index_start, size - kTailBytes);
  (*this)(starts);
  for (std::size_t s = 0; s < starts.size(); ++s) {
    const std::uint64_t end = s + 1 < starts.size() ? starts[s + 1].second : index_start;
    sections_.push_back({starts[s].first, starts[s].second, std::min(end, index_start)});
  }
}

bool CheckpointReader::take_section(std::string_view name, const std::function<void(Archive&)>& keep) {
  const auto section = std::ranges::find(sections_, name, &Section::name);
  if (section == sections_.end()) return false;
  go_to(section->start, section->end);
  sections_.erase(section);
  keep(*this);
  if (left_ != 0) refuse();
  return true;
}

void CheckpointReader::go_to(std::uint64_t start, std::uint64_t end) {
  if (start > end) refuse();
  in_.seekg(static_cast<std::streamoff>(start));
  left_ = end - start;
}

std::uint64_t CheckpointReader::checksum_of_first(std::uint64_t bytes) {
  std::uint64_t checksum = 0;
  std::vector<char> some;
  const auto start = [&](int process) { return bytes / team::size() * process; };
  const std::uint64_t end = team::rank() + 1 < team::size() ? start(team::rank() + 1) : bytes;
  for (go_to(start(team::rank()), end); left_ > 0; checksum = add_to_checksum(checksum, some.data(), some.size())) {
    some.resize(std::min<std::uint64_t>(left_, 1U << 20U));
    transfer(some.data(), some.size());
  }
  return checksum_of_all(pass_over(checksum, bytes - end));
}

void CheckpointReader::skip(std::uint64_t bytes) {
  require_left(bytes, 1);
  in_.seekg(static_cast<std::streamoff>(bytes), std::ios::cur);
  left_ -= bytes;
}

void CheckpointReader::transfer(void* bytes, std::size_t count) {
  require_left(count, 1);
  if (!in_.read(static_cast<char*>(bytes), static_cast<std::streamsize>(count))) refuse();
  left_ -= count;
}

void CheckpointReader::require_left(std::uint64_t items, std::size_t bytes_each) {
  if (bytes_each > 0 && items > left_ / bytes_each) refuse();
}

void CheckpointReader::refuse() {
  throw CheckpointRefused(fmt::format(
      "The checkpoint {} is damaged, or does not fit this run. Restore it from a copy, or run without --resume.",
      file_.string()));
}

}  // namespace pumice
