#include "cdscore/image/image_codecs.h"

#include <cstdio>
// jpeglib.h needs <cstdio> first.
#include <jpeglib.h>
#include <png.h>
#include <turbojpeg.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <opencv2/imgproc.hpp>

#include "cdscore/core/error.h"

#include <memory>
#include "cdscore/core/format.h"

namespace cdscore {
namespace {

class JpegReader {
 public:
  JpegReader() {
    state_.err = jpeg_std_error(&errors_);
    errors_.error_exit = Throw;
    // libjpeg only warns of corrupt data, and carries on with grey.
    errors_.emit_message = [](j_common_ptr state, int level) {
      if (level < 0) Throw(state);
    };
    jpeg_create_decompress(&state_);
  }
  ~JpegReader() { jpeg_destroy_decompress(&state_); }
  JpegReader(const JpegReader&) = delete;
  JpegReader& operator=(const JpegReader&) = delete;

  cv::Size Open(const JpegBlock& block, int channels = 3) {
    jpeg_abort_decompress(&state_);
    // Tables outlive an image, and another slide's must not stand in for missing ones.
    for (JQUANT_TBL* table : state_.quant_tbl_ptrs) {
      if (table != nullptr) std::ranges::fill(table->quantval, 0);
    }
    if (!block.tables.empty()) ReadHeader(block.tables, FALSE);
    ReadHeader(block.bytes, TRUE);
    const JQUANT_TBL* table = state_.quant_tbl_ptrs[0];
    if (table != nullptr && table->quantval[0] == 0) throw Error("a JPEG has no tables");
    RequireFitsInMemory(state_.image_width, state_.image_height);
    // Bio-Formats and others tag YCbCr tiles as RGB. Real RGB is not subsampled, and has no header
    // that says otherwise.
    const bool says_ycbcr = state_.max_h_samp_factor > 1 || state_.saw_JFIF_marker != 0 ||
                            (state_.saw_Adobe_marker != 0 && state_.Adobe_transform == 1);
    const bool names_red = state_.num_components == 3 && state_.comp_info[0].component_id == 'R';
    if (block.tagged_rgb && state_.num_components == 3 && (!says_ycbcr || names_red))
      state_.jpeg_color_space = JCS_RGB;
    state_.out_color_space = channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    state_.scale_denom = block.shrink;
    jpeg_start_decompress(&state_);
    return {static_cast<int>(state_.output_width), static_cast<int>(state_.output_height)};
  }

  void Read(cv::Point corner, cv::Mat& rgb) {
    const cv::Size size(static_cast<int>(state_.output_width),
                        static_cast<int>(state_.output_height));
    const cv::Rect part(corner, rgb.size());
    if ((part & cv::Rect({}, size)) != part) throw Error("a JPEG tile is too small");
    const bool whole_rows = part.width == size.width;
    const size_t channels = rgb.channels();
    std::vector<JSAMPLE> spare(channels * size.width);
    for (int y = 0; y < part.br().y; ++y) {
      JSAMPROW row = whole_rows && y >= part.y ? rgb.ptr(y - part.y) : spare.data();
      jpeg_read_scanlines(&state_, &row, 1);
      if (!whole_rows && y >= part.y) {
        std::memcpy(rgb.ptr(y - part.y), row + channels * part.x, channels * part.width);
      }
    }
    // Much corruption shows only as bytes left over at the end.
    if (part.br().y == size.height) jpeg_finish_decompress(&state_);
  }

 private:
  [[noreturn]] static void Throw(j_common_ptr state) {
    std::array<char, JMSG_LENGTH_MAX> message{};
    state->err->format_message(state, message.data());
    throw Error(message.data());
  }

  void ReadHeader(std::string_view bytes, boolean has_image) {
    jpeg_mem_src(&state_, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    jpeg_read_header(&state_, has_image);
  }

  jpeg_decompress_struct state_{};
  jpeg_error_mgr errors_{};
};

}  // namespace

void RequireFitsInMemory(int64_t width, int64_t height) {
  if (width > INT32_MAX || height > INT32_MAX || width * height > kMaxUntiledPixels) {
    throw Error(
        Format("{} x {} px is beyond the limit of 400 megapixels for an image that is not tiled",
               width, height));
  }
}

cv::Mat DecodeJpeg(std::string_view bytes) {
  JpegReader reader;
  cv::Mat rgb(reader.Open({bytes}), CV_8UC3);
  reader.Read({}, rgb);
  return rgb;
}

void DecodeJpegPart(const JpegBlock& block, cv::Point corner, cv::Mat rgb) {
  // Making a reader probes the CPU, which in a virtual machine costs a tenth of a tile's decoding.
  thread_local JpegReader reader;
  reader.Open(block, rgb.channels());
  reader.Read(corner, rgb);
}

cv::Mat DecodePng(std::string_view bytes) {
  png_image png{.version = PNG_IMAGE_VERSION};
  const std::unique_ptr<png_image, void (*)(png_image*)> owner(&png, png_image_free);
  if (png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()) == 0) {
    throw Error(png.message);
  }
  RequireFitsInMemory(png.width, png.height);
  png.format = PNG_FORMAT_RGB;
  png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
  cv::Mat rgb(static_cast<int>(png.height), static_cast<int>(png.width), CV_8UC3);
  const png_color white{255, 255, 255};
  if (png_image_finish_read(&png, &white, rgb.data, 0, nullptr) == 0) throw Error(png.message);
  return rgb;
}

cv::Mat DecodePngValues(std::string_view bytes) {
  const auto fail = [](png_structp /*png*/, const char* message) { throw Error(message); };
  png_structp png =
      png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, [](png_structp, const char*) {});
  png_infop info = png_create_info_struct(png);
  const std::shared_ptr<void> owner(nullptr,
                                    [&](void*) { png_destroy_read_struct(&png, &info, nullptr); });
  png_set_read_fn(png, &bytes, [](png_structp reader, png_bytep into, size_t count) {
    auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(reader));
    if (rest.size() < count) throw Error("it is cut short");
    rest.remove_prefix(rest.copy(reinterpret_cast<char*>(into), count));
  });
  png_read_info(png, info);
  RequireFitsInMemory(png_get_image_width(png, info), png_get_image_height(png, info));
  png_set_packing(png);
  png_set_swap(png);
  png_set_strip_alpha(png);
  png_set_interlace_handling(png);
  png_read_update_info(png, info);
  cv::Mat stored(static_cast<int>(png_get_image_height(png, info)),
                 static_cast<int>(png_get_image_width(png, info)),
                 CV_MAKETYPE(png_get_bit_depth(png, info) == 16 ? CV_16U : CV_8U,
                             png_get_channels(png, info)));
  std::vector<png_bytep> rows(stored.rows);
  for (int y = 0; y < stored.rows; ++y) rows[y] = stored.ptr(y);
  png_read_image(png, rows.data());
  std::vector<cv::Mat> colours;
  cv::split(stored, colours);
  cv::Mat values = colours[0];
  for (const cv::Mat& colour : colours) values = cv::max(values, colour);
  values.convertTo(values, CV_16U);
  return values;
}

std::string EncodeJpeg(const cv::Mat& rgb, int quality) {
  const std::unique_ptr<void, void (*)(tjhandle)> encoder(tj3Init(TJINIT_COMPRESS), tj3Destroy);
  tj3Set(encoder.get(), TJPARAM_QUALITY, quality);
  tj3Set(encoder.get(), TJPARAM_SUBSAMP, TJSAMP_420);
  tj3Set(encoder.get(), TJPARAM_NOREALLOC, 1);
  size_t size = tj3JPEGBufSize(rgb.cols, rgb.rows, TJSAMP_420);
  std::string bytes(size, '\0');
  auto* buffer = reinterpret_cast<unsigned char*>(bytes.data());
  if (tj3Compress8(encoder.get(), rgb.data, rgb.cols, static_cast<int>(rgb.step), rgb.rows,
                   TJPF_RGB, &buffer, &size) != 0) {
    throw Error(tj3GetErrorStr(encoder.get()));
  }
  return bytes.substr(0, size);
}

std::string EncodePng(const cv::Mat& rgb_or_grey) {
  png_image png{.version = PNG_IMAGE_VERSION};
  png.width = rgb_or_grey.cols;
  png.height = rgb_or_grey.rows;
  png.format = rgb_or_grey.channels() == 3 ? PNG_FORMAT_RGB : PNG_FORMAT_GRAY;
  png.flags = PNG_IMAGE_FLAG_FAST;
  size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&png, bytes.data(), &size, 0, rgb_or_grey.data,
                                static_cast<int>(rgb_or_grey.step), nullptr) == 0) {
    throw Error(png.message);
  }
  return bytes.substr(0, size);
}

void CompositePremultiplied(const cv::Mat& pixels, int conversion, cv::Vec3b background,
                            cv::Mat rgb) {
  cv::cvtColor(pixels, rgb, conversion);
  cv::Mat alpha;
  cv::extractChannel(pixels, alpha, 3);
  if (!cv::hasNonZero(~alpha)) return;
  for (int y = 0; y < rgb.rows; ++y) {
    for (int x = 0; x < rgb.cols; ++x) {
      rgb.at<cv::Vec3b>(y, x) += background * ((255 - alpha.at<uint8_t>(y, x)) / 255.0);
    }
  }
}

}  // namespace cdscore
