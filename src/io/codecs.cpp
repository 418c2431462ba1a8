#include "cdscore/io/codecs.h"

#define ZLIB_CONST
#include <openssl/evp.h>
#include <openssl/sha.h>
#include <zlib.h>

#include <array>
#include <span>

namespace cdscore {
namespace {

const unsigned char* Unsigned(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}
unsigned char* Writable(std::string& bytes) {
  return reinterpret_cast<unsigned char*>(bytes.data());
}

}  // namespace

std::string Sha256(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(Unsigned(bytes), bytes.size(), digest.data());
  std::string hex;
  for (const unsigned char byte : digest) {
    hex += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
  }
  return hex;
}

std::string Base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4 + 1, '\0');
  text.resize(EVP_EncodeBlock(Writable(text), Unsigned(bytes), static_cast<int>(bytes.size())));
  return text;
}

std::string Fingerprint(const fs::path& path) {
  constexpr uint64_t kWholeUpTo = 16 << 20;
  constexpr uint64_t kSamples = 128;
  constexpr uint64_t kSampleBytes = 16 << 10;
  const InputFile file(path);
  if (file.Size() <= kWholeUpTo) return Sha256(ReadStart(path, kWholeUpTo));
  std::string samples(kSamples * kSampleBytes, '\0');
  for (uint64_t i = 0; i < kSamples; ++i) {
    file.Read((file.Size() - kSampleBytes) * i / (kSamples - 1),
              std::span(samples).subspan(i * kSampleBytes, kSampleBytes));
  }
  return Sha256(samples + std::to_string(file.Size()));
}

DeflatedPart Deflate(std::string_view text) {
  z_stream stream{};
  if (deflateInit2(&stream, 1, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  constexpr size_t kFlushBytes = 16;
  DeflatedPart part{std::string(deflateBound(&stream, text.size()) + kFlushBytes, '\0'),
                    crc32_z(0, Unsigned(text), text.size()), text.size()};
  stream.next_in = Unsigned(text);
  stream.avail_in = text.size();
  stream.next_out = Writable(part.bytes);
  stream.avail_out = part.bytes.size();
  deflate(&stream, Z_SYNC_FLUSH);  // ends on a byte boundary, and leaves the stream open
  part.bytes.resize(stream.total_out);
  deflateEnd(&stream);
  return part;
}

GzipFile::GzipFile(const fs::path& path) : file_(path) {
  file_.Write({"\x1f\x8b\x08\0\0\0\0\0\0\x03", 10});  // no name and no time
}

void GzipFile::Write(const DeflatedPart& part) {
  file_.Write(part.bytes);
  crc_ = crc32_combine(crc_, part.crc, static_cast<z_off_t>(part.unpacked_size));
  size_ += part.unpacked_size;
}

void GzipFile::Close() {
  std::string trailer("\x03\0", 2);  // an empty, final block
  for (const uint64_t word : {crc_, size_}) {
    for (int shift = 0; shift < 32; shift += 8) trailer += static_cast<char>(word >> shift);
  }
  file_.Write(trailer);
  file_.Close();
}

std::vector<std::string> Fingerprints(const std::vector<fs::path>& files) {
  std::vector<std::string> fingerprints;
  for (const fs::path& file : files) fingerprints.push_back(file.empty() ? "" : Fingerprint(file));
  return fingerprints;
}

}  // namespace cdscore
