#include "cdscore/io/json.h"

#include "cdscore/core/text.h"
#include "cdscore/io/files.h"

namespace cdscore {
namespace {

// The library's own callback parser searches an array anew after each element.
class DocumentBuilder : public Json::json_sax_t {
 public:
  DocumentBuilder(const fs::path& file, const JsonConsumer& consume, std::string_view repeated_key)
      : file_(file), consume_(consume), repeated_key_(repeated_key) {}

  bool null() override { return Add(nullptr); }
  bool boolean(bool value) override { return Add(value); }
  bool number_integer(int64_t value) override { return Add(value); }
  bool number_unsigned(uint64_t value) override { return Add(value); }
  bool number_float(double value, const std::string& /*text*/) override { return Add(value); }
  bool string(std::string& value) override { return Add(value); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(size_t /*size*/) override { return Open(Json::object()); }
  bool start_array(size_t /*size*/) override { return Open(Json::array()); }
  bool end_object() override { return Close(); }
  bool end_array() override { return Close(); }

  bool key(std::string& name) override {
    if (open_.back().value.size() >= kMaxMembers) Fail("has an object with over 10,000 members");
    if (name != repeated_key_ && open_.back().value.contains(name))
      Fail(Format("gives {} twice in one object", Quoted(name)));
    open_.back().key = name;
    return true;
  }

  bool parse_error(size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    const std::string what = error.what();
    Fail("is not valid JSON: " + what.substr(what.find("] ") + 2, 200));
  }

  Json Finish() { return std::move(root_); }

 private:
  struct Container {
    Json value;
    std::string key;
  };

  [[noreturn]] void Fail(const std::string& cause) const { throw Error(file_, cause); }

  bool Open(Json empty) {
    // Copying and printing JSON recurse.
    if (open_.size() >= kDeepestNesting)
      Fail("is nested over 100 deep; check that it is the right file");
    open_.push_back({std::move(empty)});
    return true;
  }

  bool Close() {
    Json value = std::move(open_.back().value);
    open_.pop_back();
    const bool offered =
        consume_ && value.is_object() && !open_.empty() && open_.back().value.is_array();
    return (offered && consume_(static_cast<int>(open_.size()), value)) || Add(std::move(value));
  }

  bool Add(Json value) {
    if (open_.empty()) {
      root_ = std::move(value);
    } else if (auto& [container, key] = open_.back(); container.is_array()) {
      container.push_back(std::move(value));
    } else {
      container[key] = std::move(value);
    }
    return true;
  }

  const fs::path& file_;
  const JsonConsumer& consume_;
  std::string_view repeated_key_;
  std::vector<Container> open_;
  Json root_;
};

}  // namespace

Json ParseJson(std::string_view text, const fs::path& file, const JsonConsumer& consume,
               std::string_view repeated_key) {
  DocumentBuilder builder(file, consume, repeated_key);
  Json::sax_parse(text, &builder, Json::input_format_t::json, /*strict=*/true,
                  /*ignore_comments=*/true);
  return builder.Finish();
}

bool IsUtf8(std::string_view text) {
  try {
    return !Json(text).dump().empty();
  } catch (const Json::type_error&) {
    return false;
  }
}

Json ReadRecord(const fs::path& path) {
  Json record = ParseJson(ReadText(path), path);
  const std::optional<double> version = NumberAt(record, "/format_version");
  if (!version) throw Error(path, "has no format_version; name a file that cdscore wrote");
  if (*version > kFormatVersion) throw Error(path, "was written by a later cdscore; upgrade");
  return record;
}

std::string Dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + (indent < 0 ? "" : "\n");
}

const Json& At(const Json& json, std::string_view pointer) {
  static const Json kNull;
  const Json::json_pointer at{std::string(pointer)};
  return json.contains(at) ? json.at(at) : kNull;
}

std::optional<double> NumberAt(const Json& json, const std::string& pointer) {
  const Json& value = At(json, pointer);
  return value.is_number() ? std::optional(value.get<double>()) : std::nullopt;
}

std::string TextAt(const Json& json, const std::string& pointer) {
  const Json& value = At(json, pointer);
  return value.is_string() ? value.get<std::string>() : "";
}

}  // namespace cdscore
