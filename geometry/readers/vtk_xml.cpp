// The elements of a VTK XML file, up to its appended data, which is not XML.
#include "geometry/readers/vtk_xml.hpp"

#include <expat.h>
#include <fmt/core.h>

namespace pumice {
namespace {

// In the order of ElementType.
constexpr std::array<std::string_view, 10> kTypeNames{"UInt8", "Int8",   "UInt16", "Int16",   "UInt32",
                                                      "Int32", "UInt64", "Int64",  "Float32", "Float64"};

struct Parse {
  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser{XML_ParserCreate(nullptr), XML_ParserFree};
  std::vector<XmlElement> elements;
  std::vector<std::size_t> open;
  std::size_t appended_tag_end = 0;
  bool is_too_large = false;

  static void on_start(void* self, const char* name, const char** attributes) {
    Parse& parse = *static_cast<Parse*>(self);
    XmlElement element{name, parse.open.empty() ? "" : parse.elements[parse.open.back()].name, {}, {}};
    for (; *attributes != nullptr; attributes += 2) element.attributes[attributes[0]] = attributes[1];
    if (element.name == "AppendedData") {
      XML_Parser parser = parse.parser.get();
      parse.appended_tag_end = XML_GetCurrentByteIndex(parser) + XML_GetCurrentByteCount(parser);
      XML_StopParser(parser, XML_FALSE);
    }
    if (parse.elements.size() >= kMaxXmlElements || parse.open.size() >= kMaxXmlDepth) {
      parse.is_too_large = true;
      XML_StopParser(parse.parser.get(), XML_FALSE);
    }
    parse.open.push_back(parse.elements.size());
    parse.elements.push_back(std::move(element));
  }

  static void on_end(void* self, const char* /*name*/) { static_cast<Parse*>(self)->open.pop_back(); }

  static void on_text(void* self, const char* text, int length) {
    Parse& parse = *static_cast<Parse*>(self);
    parse.elements[parse.open.back()].text.append(text, length);
  }
};

}  // namespace

VtkXml::VtkXml(BytesPtr bytes) : bytes_(std::move(bytes)) {
  constexpr std::size_t kChunk = std::size_t{1} << 16;
  Parse parse;
  XML_Parser parser = parse.parser.get();
  XML_SetUserData(parser, &parse);
  XML_SetElementHandler(parser, Parse::on_start, Parse::on_end);
  XML_SetCharacterDataHandler(parser, Parse::on_text);
  for (std::size_t offset = 0; parse.appended_tag_end == 0; offset += kChunk) {
    const std::string text = bytes_->read_text(offset, kChunk);
    const bool last = text.size() < kChunk;
    const XML_Status status = XML_Parse(parser, text.data(), static_cast<int>(text.size()), static_cast<int>(last));
    if (parse.is_too_large) {
      bytes_->fail(fmt::format("a VTK file may have {} elements, {} levels deep. Save it in one piece.",
                               kMaxXmlElements, kMaxXmlDepth));
    }
    if (status != XML_STATUS_OK && parse.appended_tag_end == 0) {
      bytes_->fail_damaged(
          fmt::format("line {}: {}", XML_GetCurrentLineNumber(parser), XML_ErrorString(XML_GetErrorCode(parser))));
    }
    if (last) break;
  }
  elements_ = std::move(parse.elements);
  for (const XmlElement& element : elements_) by_name_and_parent_[{element.name, element.parent}].push_back(&element);
  if (parse.appended_tag_end == 0) return;
  const std::size_t mark = bytes_->read_text(parse.appended_tag_end, kChunk).find('_');
  if (mark == std::string::npos) bytes_->fail_damaged("its appended data is missing");
  appended_start_ = parse.appended_tag_end + mark + 1;
}

const std::vector<const XmlElement*>& VtkXml::all(std::string_view name, std::string_view parent) const {
  static const std::vector<const XmlElement*> kNone;
  const auto found = by_name_and_parent_.find({name, parent});
  return found != by_name_and_parent_.end() ? found->second : kNone;
}

void VtkXml::require_room_for(std::size_t values, std::string_view section) const {
  const std::size_t least = values / (only("VTKFile", "").attribute("compressor").empty() ? 1 : kBestDeflateRatio);
  if (bytes_->size_up_to(least) < least)
    bytes_->fail_damaged(fmt::format("it counts more <{}> than it can hold", section));
}

const XmlElement& VtkXml::only(std::string_view name, std::string_view parent) const {
  const std::vector<const XmlElement*>& found = all(name, parent);
  if (found.size() != 1) {
    bytes_->fail(fmt::format("has {} <{}> elements, where one is expected. Save it as image data in one piece.",
                             found.size(), name));
  }
  return *found.front();
}

const XmlElement* VtkXml::find_array(std::string_view array_name, std::string_view parent) const {
  for (const XmlElement* array : all("DataArray", parent)) {
    if (array->attribute("Name") == array_name) return array;
  }
  return nullptr;
}

ElementType VtkXml::type_of(const XmlElement& array) const {
  const auto* found = std::ranges::find(kTypeNames, array.attribute("type"));
  if (found == kTypeNames.end()) {
    bytes_->fail(fmt::format("the array `{}` is of the type {}, which cannot be read. Save the file without it.",
                             array.attribute("Name"), array.attribute("type")));
  }
  return static_cast<ElementType>(found - kTypeNames.begin());
}

}  // namespace pumice
