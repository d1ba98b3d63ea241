// Surface files in every form give the same mesh, and damaged ones a clear error.
#include <fmt/format.h>
#include <vtkCellArray.h>
#include <vtkNew.h>
#include <vtkPoints.h>
#include <vtkPolyData.h>
#include <vtkXMLPolyDataWriter.h>
#include <zlib.h>

#include <random>
#include <sstream>

#include "platform/errors.hpp"
#include "tests/geometry/surfaces/checks.hpp"
#include "tests/support/files.hpp"

namespace pumice::test {
namespace {

// A box of 1.5 x 2 x 3.
const std::vector<Vector3> kCorners{{{0, 0, 0}}, {{1.5, 0, 0}}, {{1.5, 2, 0}}, {{0, 2, 0}},
                                    {{0, 0, 3}}, {{1.5, 0, 3}}, {{1.5, 2, 3}}, {{0, 2, 3}}};
const std::string kObj =
    "# a box\nmtllib a.mtl\no box\nv 0 0 0\nv 1.5 0 0 1\nv 1.5 2 0 .5 .5 .5\nv -0 2 0\nvn 0 0 1\nvt 0 0\nf -1 -2 -3 "
    "-4\n"
    "v 0 0 3\nv 1.5 0 3\nv +1.5 2e0 3\nv 0 2 3\nv 9 9 9\nf 5/1 6/1 7/1 8/1 # top\nf 1//1 2//1 6//1 5//1\n"
    "f 2/1/1 3/1/1 \\\n 7/1/1 6/1/1\nl 1 2\nf 3 4 8 7\nf 4 1 5\nf 4 5 8";

Mesh read_bytes(const std::string& name, const std::string& bytes) {
  const ScratchFolder folder;
  std::ofstream(folder / name, std::ios::binary) << bytes;
  return read_mesh(folder / name, 1);
}

std::string binary_stl(const Mesh& mesh) {
  const ScratchFolder folder;
  write_stl(folder / "a.stl", mesh);
  return (std::ostringstream() << std::ifstream(folder / "a.stl", std::ios::binary).rdbuf()).str();
}

std::string text_stl(const Mesh& mesh) {
  std::string text = "solid a vertex\n";
  for (const Triangle& t : mesh.triangles) {
    text += " facet normal nan nan nan\n  outer loop\n";
    for (const std::uint32_t p : t) text += fmt::format("   vertex {}\n", fmt::join(mesh.points[p], " "));
    text += "  endloop\n endfacet\n";
  }
  return text + "endsolid a vertex\n";
}

// Written by VTK: the ends as polygons and the sides as a strip.
std::string vtp(int mode, int compressor, bool encoded) {
  vtkNew<vtkPoints> points;
  for (const Vector3& corner : kCorners) points->InsertNextPoint(corner.data());
  vtkNew<vtkCellArray> polygons;
  polygons->InsertNextCell({3, 2, 1, 0});
  polygons->InsertNextCell({4, 5, 6, 7});
  vtkNew<vtkCellArray> strips;
  strips->InsertNextCell({4, 0, 5, 1, 6, 2, 7, 3, 4, 0});
  vtkNew<vtkPolyData> surface;
  surface->SetPoints(points);
  surface->SetPolys(polygons);
  surface->SetStrips(strips);
  vtkNew<vtkXMLPolyDataWriter> writer;
  writer->SetInputData(surface);
  writer->SetDataMode(mode);
  writer->SetCompressorType(compressor);
  writer->SetEncodeAppendedData(encoded);
  writer->WriteToOutputStringOn();
  writer->Write();
  return writer->GetOutputString();
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

void check_box(const Mesh& mesh) {
  CHECK(mesh.points.size() == 8);
  CHECK(mesh.triangles.size() == 12);
  CHECK(is_watertight(mesh));
  CHECK(enclosed_volume(mesh) == near(9));
}

void check_refused(const std::string& name, const std::string& bytes, const char* cause) {
  CHECK_THROWS_WITH_AS(read_bytes(name, bytes), doctest::Contains(cause), InputError);
}

TEST_CASE("STL and OBJ are read as programs write them") {
  const Mesh box = read_bytes("a.obj", kObj);
  check_box(box);
  check_box(read_bytes("a.OBJ", "\xef\xbb\xbf" + replaced(kObj, "\n", "\r\n")));
  const Mesh first{box.points, {box.triangles.begin(), box.triangles.begin() + 5}};
  const Mesh second{box.points, {box.triangles.begin() + 5, box.triangles.end()}};
  const std::string text = text_stl(box);
  const std::string binary = binary_stl(box);
  for (const std::string& bytes :
       {text, replaced(text, "\n", "\r"), replaced(text, ".", ","), replaced(text, "vertex ", "VERTEX\t"),
        text_stl(first) + text_stl(second), binary, "solid " + binary.substr(6), binary + "\r\n",
        binary + std::string(500, '\0'), binary_stl(first) + binary_stl(second)}) {
    check_box(read_bytes("a.stl", bytes));
  }
  const ScratchFolder folder;
  gzFile zipped = gzopen((folder / "a.stl.gz").c_str(), "wb");
  gzwrite(zipped, binary.data(), binary.size());
  gzclose(zipped);
  CHECK(enclosed_volume(read_mesh(folder / "a.stl.gz", 1e-3)) == near(9e-9));
}

TEST_CASE("a polygon need not be convex") {
  CHECK(area_of(read_bytes("a.obj", "v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 1 2 3 4 5 6")) == near(3));
  CHECK(area_of(read_bytes("a.obj", "v 2 0 0\nv .5 .5 0\nv 0 2 0\nv 0 0 0\nf 1 2 3 4")) == near(1));
}

TEST_CASE("VTP is read in every encoding, and in pieces") {
  for (const int mode : {vtkXMLWriter::Ascii, vtkXMLWriter::Binary, vtkXMLWriter::Appended}) {
    for (const int compressor : {vtkXMLWriter::NONE, vtkXMLWriter::ZLIB, vtkXMLWriter::LZ4}) {
      for (const bool encoded : {false, true}) check_box(read_bytes("a.vtp", vtp(mode, compressor, encoded)));
    }
  }
  std::string text = vtp(vtkXMLWriter::Ascii, vtkXMLWriter::NONE, false);
  const std::string piece = text.substr(text.find("<Piece"), text.find("</PolyData>") - text.find("<Piece"));
  text = replaced(text, "NumberOfPolys=\"2\"", "NumberOfPolys=\"0\"");
  text.insert(text.find("</PolyData>"), replaced(piece, "NumberOfStrips=\"1\"", "NumberOfStrips=\"0\""));
  check_box(read_bytes("a.vtp", text));
}

TEST_CASE("a faulty file is refused with its cause") {
  Mesh box = read_bytes("a.obj", kObj);
  const std::string text = text_stl(box);
  const std::string binary = binary_stl(box);
  check_refused("a.stl", binary.substr(0, 600), "counts 12 triangles, and it has room for 10");
  check_refused("a.stl", std::string(binary).replace(80, 4, "\xff\xff\xff\xff"), "counts 4294967295 triangles");
  check_refused("a.stl", std::string(binary).replace(80, 1, "\x09"), "counts 9 triangles, and it has room for 12");
  check_refused("a.stl", text.substr(0, text.rfind(" facet")), "endsolid");
  check_refused("a.stl", replaced(text, "vertex 1.5 2 0", "vertex 0 nan 0"), "line 5: `nan`");
  check_refused("a.stl", replaced(text, "vertex 0 0 0", "vertex 0 0 0 1"), "`1` is not a keyword");
  check_refused("a.stl", "solid a\nendsolid a\n", "no triangles");
  check_refused("a.obj", kObj + "\nf 1 2 10", "line 24: `10`");
  check_refused("a.obj", "\xff\xfev", "UTF-16");
  check_refused("a.ply", "ply", ".stl, .vtp or .obj");
  check_refused("a.vtp",
                replaced(vtp(vtkXMLWriter::Binary, vtkXMLWriter::ZLIB, false), "Points=\"8", "Points=\"800000000"),
                "more <Points>");
  box.points[0][1] = NAN;
  check_refused("a.stl", binary_stl(box), "nan");
}

TEST_CASE("truncation and flipped bytes give a sound mesh or an input error") {
  const Mesh box = read_bytes("a.obj", kObj);
  const std::vector<std::pair<std::string, std::string>> files{
      {"a.obj", kObj},
      {"a.stl", text_stl(box)},
      {"a.stl", binary_stl(box)},
      {"a.vtp", vtp(vtkXMLWriter::Ascii, vtkXMLWriter::NONE, false)},
      {"a.vtp", vtp(vtkXMLWriter::Appended, vtkXMLWriter::NONE, false)},
      {"a.vtp", vtp(vtkXMLWriter::Binary, vtkXMLWriter::ZLIB, false)}};
  std::mt19937 random(1);
  for (const auto& [name, whole] : files) {
    for (int trial = 0; trial < 300; ++trial) {
      std::string bytes = whole;
      const bool cut = trial % 3 == 0;
      if (cut) bytes.resize(random() % (bytes.size() - 40));
      if (!cut) bytes[random() % bytes.size()] ^= static_cast<char>(1 << random() % 8);
      try {
        const Mesh mesh = read_bytes(name, bytes);
        CHECK((!cut || name == "a.obj"));  // which has no mark at its end
        CHECK(std::ranges::all_of(mesh.triangles,
                                  [&](const Triangle& t) { return std::ranges::max(t) < mesh.points.size(); }));
        CHECK(std::isfinite(area_of(mesh)));
      } catch (const InputError& error) {
        CHECK(std::string_view(error.what()).find(name) != std::string_view::npos);
      }
    }
  }
}

TEST_CASE("real STL files have their triangles" * doctest::skip(data_missing())) {
  const auto count = [](const char* name) { return read_mesh(data_folder() / "formats" / name, 1).triangles.size(); };
  CHECK(count("cube_ascii.stl") == 12);
  CHECK(count("cube_binary_solid_header.stl") == 12);
  CHECK(count("halfdonut_binary_solid_header.stl") == 288);
}

}  // namespace
}  // namespace pumice::test
