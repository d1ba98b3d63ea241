// The files of a zip or tar archive, and data packed by bzip2, xz or Zstandard, through libarchive.
#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <clocale>
#include <vector>

#include "geometry/readers/stream.hpp"

namespace pumice {
namespace {

// Walks the files of an archive.
class ArchiveCursor {
 public:
  explicit ArchiveCursor(BytesPtr bytes) : bytes_(std::move(bytes)) {
    archive_read_support_format_tar(reader_.get());
    archive_read_support_format_zip(reader_.get());
    if (!bytes_->is_stream()) archive_read_set_seek_callback(reader_.get(), on_seek);
    start();
  }

  // At the one nameless file that the packed data from `offset` on makes.
  ArchiveCursor(BytesPtr bytes, std::size_t offset) : bytes_(std::move(bytes)), offset_(offset) {
    archive_read_support_filter_bzip2(reader_.get());
    archive_read_support_filter_xz(reader_.get());
    archive_read_support_filter_zstd(reader_.get());
    archive_read_support_format_raw(reader_.get());
    start();
    if (archive_filter_code(reader_.get(), 0) == ARCHIVE_FILTER_NONE || !next())
      bytes_->fail_damaged("it is not packed");
  }

  // Moves to the next file, passing over folders and the hidden files that desktops add. False at the end.
  bool next() {
    // libarchive drops any name that the locale cannot spell.
    static const locale_t kUtf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    while (true) {
      const locale_t before = uselocale(kUtf8);
      const int status = archive_read_next_header(reader_.get(), &entry_);
      const char* name = status == ARCHIVE_OK || status == ARCHIVE_WARN ? archive_entry_pathname(entry_) : nullptr;
      uselocale(before);
      if (status == ARCHIVE_EOF) return false;
      if (status != ARCHIVE_WARN) check(status);
      const std::filesystem::path path = name != nullptr ? name : ".";
      name_ = path.lexically_normal().string();
      if (archive_entry_filetype(entry_) == AE_IFREG && !path.filename().string().starts_with('.')) return true;
    }
  }

  [[nodiscard]] const std::string& name() const { return name_; }

  [[nodiscard]] Bytes::SizeBounds size_bounds() const {
    const auto size = std::min(static_cast<std::size_t>(archive_entry_size(entry_)), kUnknownSize);
    return {size, archive_entry_size_is_set(entry_) != 0 ? size : kUnknownSize};
  }

  std::size_t read(std::span<std::byte> out) { return check(archive_read_data(reader_.get(), out.data(), out.size())); }

  // Reads through the padding after the last file, to the checksum of a gzip stream around the archive.
  void check_end() { bytes_->size_up_to(offset_ + kMostUnaccountedBytes); }

 private:
  void start() {
    archive_read_set_callback_data(reader_.get(), this);
    archive_read_set_read_callback(reader_.get(), on_read);
    check(archive_read_open1(reader_.get()));
  }

  static la_ssize_t on_read(archive* /*reader*/, void* self, const void** block) {
    auto& cursor = *static_cast<ArchiveCursor*>(self);
    try {
      const std::size_t count = cursor.bytes_->read(cursor.offset_, cursor.block_);
      cursor.offset_ += count;
      *block = cursor.block_.data();
      return static_cast<la_ssize_t>(count);
    } catch (...) {
      cursor.failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  }

  static la_int64_t on_seek(archive* /*reader*/, void* self, la_int64_t offset, int whence) {
    auto& cursor = *static_cast<ArchiveCursor*>(self);
    return static_cast<la_int64_t>(cursor.offset_ = cursor.bytes_->seek_target(cursor.offset_, offset, whence));
  }

  la_ssize_t check(la_ssize_t status) {
    if (failure_) std::rethrow_exception(failure_);
    if (status >= 0) return status;
    const char* detail = archive_error_string(reader_.get());
    bytes_->fail_damaged(detail != nullptr ? detail : "it ends early");
  }

  BytesPtr bytes_;
  std::size_t offset_ = 0;
  std::vector<std::byte> block_ = std::vector<std::byte>(std::size_t{1} << 18);
  std::exception_ptr failure_;
  std::unique_ptr<archive, decltype(&archive_read_free)> reader_{archive_read_new(), archive_read_free};
  archive_entry* entry_ = nullptr;
  std::string name_;
};

std::unique_ptr<ArchiveCursor> find_member(const BytesPtr& archive, const MemberQuery& query) {
  constexpr std::size_t kMostNamed = 8;
  auto cursor = std::make_unique<ArchiveCursor>(archive);
  std::vector<std::string> others;
  while (cursor->next()) {
    if (query.matches(cursor->name())) return cursor;
    if (others.size() <= kMostNamed) others.push_back(others.size() < kMostNamed ? cursor->name() : "...");
  }
  archive->fail(fmt::format("among its files ({}) there is no {}.", fmt::join(others, ", "), query.description));
}

class Member final : public Stream {
 public:
  // With `rivals`, the member has the cursor to itself, and no later file may match them.
  Member(BytesPtr archive, std::shared_ptr<ArchiveCursor> cursor, std::optional<MemberQuery> rivals)
      : Stream(archive->name() + ": " + cursor->name()),
        archive_(std::move(archive)),
        rivals_(std::move(rivals)),
        cursor_(std::move(cursor)),
        path_(cursor_->name()),
        bounds_(cursor_->size_bounds()) {}

  [[nodiscard]] SizeBounds size_bounds() const override { return bounds_; }

 private:
  void rewind() override {
    cursor_ = find_member(archive_, {[&](const std::string& path) { return path == path_; }, path_});
  }

  std::size_t unpack(std::span<std::byte> out) override {
    const std::size_t count = cursor_->read(out);
    if (count > 0 || !rivals_) return count;
    // Looking for rivals only now spares a .tar.gz from being unpacked twice.
    while (cursor_->next()) {
      if (rivals_->matches(cursor_->name())) fail_rivals(*archive_, path_, cursor_->name());
    }
    cursor_->check_end();
    return 0;
  }

  BytesPtr archive_;
  std::optional<MemberQuery> rivals_;
  std::shared_ptr<ArchiveCursor> cursor_;
  std::string path_;
  SizeBounds bounds_;
};

class Decompressed final : public Stream {
 public:
  Decompressed(BytesPtr packed, std::size_t start)
      : Stream(packed->name()), packed_(std::move(packed)), start_(start), cursor_(std::in_place, packed_, start) {}

  [[nodiscard]] SizeBounds size_bounds() const override { return {0, kUnknownSize}; }

 private:
  void rewind() override { cursor_.emplace(packed_, start_); }
  std::size_t unpack(std::span<std::byte> out) override { return cursor_->read(out); }

  BytesPtr packed_;
  std::size_t start_;
  std::optional<ArchiveCursor> cursor_;
};

}  // namespace

BytesPtr decompressed(BytesPtr packed, std::size_t offset) {
  return std::make_shared<Decompressed>(std::move(packed), offset);
}

ArchiveMember open_member(const BytesPtr& archive, const MemberQuery& query) {
  const std::shared_ptr<ArchiveCursor> cursor = find_member(archive, query);
  return {cursor->name(), std::make_shared<Member>(archive, cursor, query)};
}

std::optional<std::string> first_member(const BytesPtr& archive, const MemberQuery& query) {
  for (ArchiveCursor cursor(archive); cursor.next();) {
    if (query.matches(cursor.name())) return cursor.name();
  }
  return std::nullopt;
}

void for_each_member(const BytesPtr& archive, const MemberQuery& query,
                     const std::function<void(const ArchiveMember&)>& body) {
  const std::shared_ptr<ArchiveCursor> cursor = find_member(archive, query);
  for (bool has_file = true; has_file; has_file = cursor->next()) {
    if (!query.matches(cursor->name())) continue;
    const ArchiveMember member{cursor->name(), std::make_shared<Member>(archive, cursor, std::nullopt)};
    body(member);
    member.bytes->size_up_to(kUnknownSize);  // once at its end, it leaves the cursor alone
  }
  cursor->check_end();
}

void fail_rivals(const Bytes& archive, const std::string& one, const std::string& other) {
  archive.fail(fmt::format("holds both {} and {}. Choose one with `member`.", one, other));
}

}  // namespace pumice
