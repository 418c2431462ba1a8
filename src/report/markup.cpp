#include "cdscore/report/markup.h"

#include "cdscore/core/text.h"
#include "cdscore/io/codecs.h"

namespace cdscore {

std::string Escape(std::string_view text) {
  std::string escaped;
  escaped.reserve(text.size());
  for (const char c : text) {
    if (c == '&' || c == '<' || c == '>' || c == '"' || c == '\'') {
      escaped += "&#" + std::to_string(c) + ";";
    } else {
      escaped += static_cast<unsigned char>(c) < ' ' && c != '\n' ? ' ' : c;
    }
  }
  return escaped;
}

Attribute::Attribute(const char* name, std::string_view value)
    : markup(std::string(" ") + name + "=\"" + Escape(value) + "\"") {}
Attribute::Attribute(const char* name, double value) : Attribute(name, FormatNumber(value, 2)) {}

std::string Element(const char* name, std::initializer_list<Attribute> attributes,
                    std::string_view content) {
  std::string markup = std::string("<") + name;
  for (const Attribute& attribute : attributes) markup += attribute.markup;
  if (std::string_view(name) == "img") return markup + ">";
  return markup.append(">").append(content).append("</").append(name).append(">");
}

std::string Svg(double width, double height, std::string_view content) {
  return Element("svg",
                 {{"xmlns", "http://www.w3.org/2000/svg"},
                  {"viewBox", "0 0 " + FormatNumber(width, 2) + " " + FormatNumber(height, 2)},
                  {"font-family", "Helvetica, Arial, sans-serif"},
                  {"font-size", 13}},
                 content);
}

std::string UrlPart(const std::string& name) {
  std::string url;
  for (const unsigned char c : name) {
    const bool plain = c < 128 && (std::isalnum(c) != 0 || c == '-' || c == '_' || c == '.');
    url += plain ? std::string(1, static_cast<char>(c)) : "%" + HexColour(c).substr(5);
  }
  return url;
}

std::string DataUrl(const char* type, std::string_view bytes) {
  return std::string("data:") + type + ";base64," + Base64(bytes);
}

}  // namespace cdscore
