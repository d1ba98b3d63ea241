// Images inside gzip files and archives.
#include <archive.h>
#include <archive_entry.h>

#include "tests/geometry/readers/samples.hpp"

namespace pumice::test {
namespace {

namespace fs = std::filesystem;

fs::path save_archive(const fs::path& path, const std::vector<std::pair<std::string, std::string>>& files) {
  archive* writer = archive_write_new();
  archive_write_set_format_filter_by_ext_def(writer, path.c_str(), ".zip");
  archive_write_open_filename(writer, path.c_str());
  for (const auto& [name, bytes] : files) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_size(entry, static_cast<la_int64_t>(bytes.size()));
    archive_write_header(writer, entry);
    archive_write_data(writer, bytes.data(), bytes.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return path;
}

fs::path append_gzip(const fs::path& path, const std::string& bytes) {
  gzFile file = gzopen(path.c_str(), "ab");
  gzwrite(file, bytes.data(), bytes.size());
  gzclose(file);
  return path;
}

TEST_CASE("the one image among an archive's files is found") {
  const ScratchFolder folder;
  const std::string values = sample_bytes<std::uint8_t>();
  const std::string header = "NDims = 3\nDimSize = 70 19 5\nElementType = MET_UCHAR\nElementDataFile = a.raw\n";
  for (const char* name : {"a.zip", "a.tar", "a.tar.gz", "a.tgz"}) {
    const fs::path path = save_archive(
        folder / name,
        {{"README", "text"}, {"__MACOSX/._a.mhd", "junk"}, {"rock/a.raw", values}, {"rock/a.mhd", header}});
    check_sample<std::uint8_t>({path});
    check_sample<std::uint8_t>({path, "", kSize});
  }
  CHECK_REFUSED(open_volume({save_archive(folder / "b.zip", {{"a.raw", values}})}), "(a.raw) there is no image");
}

TEST_CASE("one of several arrays must be chosen by name") {
  const ScratchFolder folder;
  const fs::path path =
      save_archive(folder / "a.npz", {{"other.npy", npy("|b1", false, "1, 1, 1", "\1")},
                                      {"im.npy", npy("<f4", false, "5, 19, 70", sample_bytes<float>())}});
  CHECK_REFUSED(all_bytes({path}), "both other.npy and im.npy");
  CHECK_REFUSED(all_bytes({path, "img"}), "(other.npy, im.npy) there is no img");
  check_sample<float>({path, "im"});
}

TEST_CASE("a gzip file may have several members, and can be read twice") {
  const ScratchFolder folder;
  const std::string values = sample_bytes<std::uint8_t>();
  append_gzip(folder / "a.raw.gz", values.substr(0, 1000));
  const ImageFile file{append_gzip(folder / "a.raw.gz", values.substr(1000)), "", kSize};
  check_sample<std::uint8_t>(file);
  const auto volume = open_volume(file);
  CHECK(volume->read_all() == volume->read_all());
}

TEST_CASE("damaged archives are refused") {
  const ScratchFolder folder;
  const std::string values = sample_bytes<std::uint8_t>();
  const ImageFile gzip{append_gzip(folder / "a.gz", values), "", kSize};
  const ImageFile tar{save_archive(folder / "a.tar.gz", {{"a.raw", values}}), "", kSize};
  for (const ImageFile& file : {gzip, tar}) {
    check_damage(file);
    std::string bytes = load(file.path);
    bytes[bytes.size() - 6] ^= 1;
    save(file.path, bytes);
    CHECK_REFUSED(all_bytes(file), "incorrect data check");
  }
  // Without its last 73 bytes, which only repeat the list of files, a zip is still whole.
  check_damage({save_archive(folder / "a.zip", {{"a.raw", values}}), "", kSize}, 73 + 32);
}

TEST_CASE("an archive that holds more or less than the volume is refused, even for a crop") {
  const ScratchFolder folder;
  const std::string zeros(1 << 20, '\0');
  CHECK_REFUSED(open_volume({save_archive(folder / "a.zip", {{"a.raw", zeros}}), "", kSize}), "holds 1048576");
  const fs::path gzip = append_gzip(folder / "a.raw.gz", zeros);
  CHECK_REFUSED(mask_from({gzip, "", kSize}, {.labels = {0}}, {{{}, {}, VoxelRange{0, 1}}}), "holds 1048576");
  CHECK_REFUSED(open_volume({gzip, "", Int3{9000, 9000, 9000}}), "holds 1048576");
}

}  // namespace
}  // namespace pumice::test
