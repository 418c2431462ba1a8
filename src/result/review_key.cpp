#include "cdscore/result/review_key.h"

#include "cdscore/io/table.h"

namespace cdscore {

ReviewKey ReviewKey::Read(const fs::path& path) {
  const Json record = ReadRecord(path);
  if (!At(record, "/curves").is_array())
    throw Error(path, "is not a review's key; give the key.json that curves blind wrote");
  ReviewKey key;
  for (const Json& choice : At(record, "/choices")) key.choices.push_back(Display(choice));
  for (const Json& pair : At(record, "/pairs"))
    key.pairs.emplace_back(TextAt(pair, "/first"), TextAt(pair, "/second"));
  for (const Json& curve : record.at("curves"))
    key.curves.push_back({TextAt(curve, "/code"), TextAt(curve, "/set"), TextAt(curve, "/name")});
  return key;
}

Json ReviewKey::ToJson() const {
  Json record = {{"choices", choices}, {"pairs", Json::array()}};
  for (const auto& [first, second] : pairs)
    record["pairs"].push_back({{"first", first}, {"second", second}});
  for (const auto& [code, set, name] : curves)
    record["curves"].push_back({{"code", code}, {"set", set}, {"name", name}});
  return record;
}

}  // namespace cdscore
