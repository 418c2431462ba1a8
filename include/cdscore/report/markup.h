#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace cdscore {

// Makes any text safe in HTML and SVG, in an element or an attribute.
std::string Escape(std::string_view text);

struct Attribute {
  Attribute(const char* name, std::string_view value);
  Attribute(const char* name, double value);
  std::string markup;
};

// `content` is markup already.
std::string Element(const char* name, std::initializer_list<Attribute> attributes,
                    std::string_view content = "");

// An SVG document that scales to its container.
std::string Svg(double width, double height, std::string_view content);

// One name of a path, as a link spells it.
std::string UrlPart(const std::string& name);

std::string DataUrl(const char* type, std::string_view bytes);

}  // namespace cdscore
