#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "cdscore/core/error.h"
#include "cdscore/io/files.h"

namespace cdscore {

std::string Sha256(std::string_view bytes);
std::string Base64(std::string_view bytes);

// Identifies a file's content in constant time: the hash of all of a file up to 16 MB, and of the
// size and 128 evenly spread samples of a larger one.
std::string Fingerprint(const fs::path& path);

// The same for several, for the digest of a result's inputs. An empty path gives "".
std::vector<std::string> Fingerprints(const std::vector<fs::path>& files);

// A part of a gzip stream. Parts are packed independently, so threads can share the work.
struct DeflatedPart {
  std::string bytes;
  uint64_t crc = 0;
  size_t unpacked_size = 0;
};
DeflatedPart Deflate(std::string_view text);

// Joins parts into a single gzip member: some readers stop after the first of several.
class GzipFile {
 public:
  explicit GzipFile(const fs::path& path);
  void Write(const DeflatedPart& part);
  void Close();

 private:
  OutputFile file_;
  uint64_t crc_ = 0;
  uint64_t size_ = 0;
};

}  // namespace cdscore
