#include "cdscore/slide/image_decoder.h"

#include <memory>

#include "cdscore/core/format.h"
#include "cdscore/image/image_codecs.h"
#include "cdscore/io/files.h"

namespace cdscore {
namespace {

class ImageDecoder : public Decoder {
 public:
  explicit ImageDecoder(cv::Mat rgb) : rgb_(std::move(rgb)) { levels_ = {{1, rgb_.size()}}; }
  void Read(int /*level*/, cv::Rect area, cv::Mat rgb) const override { rgb_(area).copyTo(rgb); }

 private:
  cv::Mat rgb_;
};

}  // namespace

OpenedSlide OpenPixels(cv::Mat rgb, const std::string& format) {
  const cv::Size size = rgb.size();
  return {{.format = format, .size = size, .bounds = {{}, size}, .images = {{.size = size}}},
          std::make_unique<ImageDecoder>(std::move(rgb))};
}

std::optional<OpenedSlide> OpenImage(const fs::path& path) {
  const std::string start = ReadStart(path, 4);
  const bool png = start == "\x89PNG";
  if (!png && !start.starts_with("\xFF\xD8")) return std::nullopt;
  const std::string bytes = ReadBytes(path);
  try {
    return png ? OpenPixels(DecodePng(bytes), "png") : OpenPixels(DecodeJpeg(bytes), "jpeg");
  } catch (const Error& error) {
    throw Error(path,
                Format("cannot be decoded ({}); export it again, as a tiled TIFF if it is large",
                       error.what()));
  }
}

}  // namespace cdscore
