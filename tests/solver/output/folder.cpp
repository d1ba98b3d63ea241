// The output folder never loses a result or a file of the user's, and never mixes two runs.
#include "solver/output/folder.hpp"

#include "platform/errors.hpp"
#include "tests/solver/text_files.hpp"
#include "tests/support/files.hpp"

namespace pumice::test {
namespace {

namespace fs = std::filesystem;

struct Runs {
  ScratchFolder scratch;
  fs::path out = scratch / "deep/rock.out";

  std::optional<fs::path> run(const std::string& text, bool overwrite = false,
                              const std::vector<std::string>& names = {"result.json", "case.yaml"}) const {
    OutputFolder folder(out, names);
    for (const std::string& name : names) folder.write(name, text);
    return folder.commit(overwrite);
  }
};

TEST_CASE_FIXTURE(Runs, "files appear only on commit, and a run that fails leaves nothing") {
  {
    const OutputFolder folder(out, {"result.json"});
    folder.write("result.json", "first");
    CHECK(!fs::exists(out / "result.json"));
  }
  CHECK(fs::is_empty(scratch.path()));

  CHECK(!run("first"));
  const auto before = snapshot(out);
  OutputFolder(out, {"result.json"}).write("result.json", "second");
  CHECK(snapshot(out) == before);
}

TEST_CASE_FIXTURE(Runs, "frames move with their run, and the user's files among them stay") {
  run("first", false, {"result.json", "frames/flow_0.vti", "frames/flow_1.vti"});
  write_text(out / "frames/picture.png", "mine");
  CHECK_NOTHROW(OutputFolder(out, {"frames/flow_*.vti"}));
  run("second", false, {"result.json", "frames/flow_0.vti"});
  CHECK(read_text(out / "earlier/1/frames/flow_1.vti") == "first");
  CHECK(!fs::exists(out / "frames/flow_1.vti"));
  CHECK(read_text(out / "frames/picture.png") == "mine");

  fs::rename(out / "frames/picture.png", out / "frames/flow_7.vti");
  CHECK_THROWS_WITH_AS(OutputFolder(out, {"frames/flow_*.vti"}), doctest::Contains("flow_7.vti"), InputError);
  fs::remove(out / "frames/flow_7.vti");
  run("third", true);
  CHECK(!fs::exists(out / "frames"));
}

TEST_CASE_FIXTURE(Runs, "earlier results move to rising numbers, and the user's files stay") {
  run("first", false, {"result.json", "flow_x.vti"});
  write_text(out / "notes.txt", "mine");
  write_text(out / "flow_y.vti", "mine");
  CHECK(run("second") == out / "earlier/1");
  CHECK(run("third") == out / "earlier/2");
  CHECK(read_text(out / "earlier/1/flow_x.vti") == "first");
  CHECK(read_text(out / "earlier/2/result.json") == "second");
  CHECK(read_text(out / "result.json") == "third");
  CHECK(!fs::exists(out / "flow_x.vti"));
  CHECK(read_text(out / "notes.txt") == "mine");
  CHECK(read_text(out / "flow_y.vti") == "mine");
  fs::remove_all(out / "earlier/1");
  CHECK(run("fourth") == out / "earlier/3");
}

TEST_CASE_FIXTURE(Runs, "overwriting deletes only what is still as Pumice wrote it") {
  run("first", false, {"result.json", "case.yaml", "flow_x.vti"});
  write_text(out / "notes.txt", "mine");
  CHECK(!run("second", true));
  CHECK(!fs::exists(out / "flow_x.vti"));
  CHECK(!fs::exists(out / "earlier"));

  write_text(out / "case.yaml", "edited");
  CHECK(run("third", true) == out / "earlier/1");
  CHECK(read_text(out / "earlier/1/case.yaml") == "edited");
  CHECK(!fs::exists(out / "earlier/1/result.json"));
  CHECK(read_text(out / "notes.txt") == "mine");
}

TEST_CASE_FIXTURE(Runs, "only a result whose own status is `interrupted` is replaced without being kept") {
  run(R"({"status":"interrupted"})");
  CHECK(!run(R"({"status": "converged", "tracer": {"status": "interrupted"}})"));
  CHECK(run(R"(no JSON, "status": "interrupted")") == out / "earlier/1");
  CHECK(run("last") == out / "earlier/2");
}

TEST_CASE_FIXTURE(Runs, "a file of the user's that is in the way stops the run, at its start or at its end") {
  write_text(out / "case.yaml", "mine");
  CHECK_THROWS_WITH_AS(OutputFolder(out, {"case.yaml"}), doctest::Contains("did not write"), InputError);
  CHECK(snapshot(out) == std::map<std::string, std::string>{{"case.yaml", "mine"}});

  OutputFolder folder(out, {"result.json"});
  folder.write("result.json", "first");
  write_text(out / "result.json", "mine");
  CHECK_THROWS_AS(folder.commit(true), InputError);
  CHECK(read_text(out / "result.json") == "mine");
}

TEST_CASE_FIXTURE(Runs, "a commit that fails half-way puts the earlier results back") {
  run("first");
  write_text(out / "result.json", "edited");
  const auto before = snapshot(out);
  {
    OutputFolder folder(out, {"result.json"});
    folder.write("result.json", "second");
    // result.json moves to earlier/1, and then a folder blocks the way of case.yaml.
    fs::create_directories(folder.staged("../old/case.yaml"));
    CHECK_THROWS_AS(folder.commit(true), ResourceError);
  }
  CHECK(snapshot(out) == before);
}

TEST_CASE_FIXTURE(Runs, "two runs cannot share a folder, and what a killed run left is cleared") {
  {
    OutputFolder first(out, {});
    first.write("result.json", "first");
    CHECK_THROWS_WITH_AS(run("second"), doctest::Contains("another run"), ResourceError);
    first.commit(false);
  }
  CHECK(read_text(out / "result.json") == "first");
  write_text(out / ".pumice-lock", "");
  write_text(out / ".pumice-staging/new/flow_x.vti", "half");
  run("third");
  CHECK(!fs::exists(out / "flow_x.vti"));
  CHECK(!fs::exists(out / ".pumice-staging"));
}

TEST_CASE_FIXTURE(Runs, "a manifest cannot reach outside its folder") {
  write_text(scratch / "deep/outside.txt", "mine");
  write_text(out / ".pumice-files", "0-0 ../outside.txt\n0-0 ..\n");
  CHECK(!run("first", true));
  CHECK(read_text(scratch / "deep/outside.txt") == "mine");
}

}  // namespace
}  // namespace pumice::test
