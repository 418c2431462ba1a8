#include "cdscore/image/jpeg2000.h"

#include <openjpeg.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>
#include <opencv2/imgproc.hpp>

#include "cdscore/core/error.h"

namespace cdscore {
namespace {

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

// Consumes `rest`, which must outlive it.
Owned<opj_stream_t> StreamOver(std::string_view& rest) {
  Owned<opj_stream_t> stream(opj_stream_create(rest.size(), OPJ_TRUE), opj_stream_destroy);
  opj_stream_set_user_data(stream.get(), &rest, nullptr);
  opj_stream_set_user_data_length(stream.get(), rest.size());
  opj_stream_set_read_function(stream.get(), [](void* buffer, size_t wanted, void* data) {
    auto& bytes = *static_cast<std::string_view*>(data);
    if (bytes.empty()) return SIZE_MAX;
    const size_t copied = bytes.copy(static_cast<char*>(buffer), wanted);
    bytes.remove_prefix(copied);
    return copied;
  });
  return stream;
}

bool Matches(const opj_image_t& image, const opj_codestream_info_v2_t& info,
             const Jpeg2000Tile& tile) {
  const uint32_t channels = CV_MAT_CN(tile.type);
  const auto has_depth = [&](const opj_image_comp_t& part) {
    return part.sgnd == 0 && (CV_MAT_DEPTH(tile.type) == CV_8U ? part.prec == 8 : part.prec <= 16);
  };
  const cv::Size_<uint32_t> largest = tile.size;
  return (image.numcomps == channels || image.numcomps == channels + 1) &&
         std::all_of(image.comps, image.comps + channels, has_depth) && image.x0 == 0 &&
         image.y0 == 0 && image.x1 <= largest.width && image.y1 <= largest.height &&
         info.m_default_tile_info.tccp_info != nullptr;
}

cv::Mat ToPixels(const opj_image_t& image, int type, bool is_ycbcr, cv::Size size) {
  std::vector<cv::Mat> planes(CV_MAT_CN(type));
  for (size_t i = 0; i < planes.size(); ++i) {
    const opj_image_comp_t& part = image.comps[i];
    if (part.data == nullptr || part.w == 0 || part.h == 0) throw Error("a colour is missing");
    cv::Mat(cv::Size_<uint32_t>(part.w, part.h), CV_32S, part.data)
        .convertTo(planes[i], CV_MAT_DEPTH(type));
    // This repeats subsampled chroma, and shrinks what had too few wavelet levels.
    cv::resize(planes[i], planes[i], size, 0, 0, cv::INTER_AREA);
  }
  if (is_ycbcr) std::swap(planes[1], planes[2]);
  cv::Mat pixels;
  cv::merge(planes, pixels);
  if (is_ycbcr) cv::cvtColor(pixels, pixels, cv::COLOR_YCrCb2RGB);
  return pixels;
}

// Without its JP2 container, if it has one.
std::string_view Codestream(std::string_view bytes) {
  constexpr std::string_view kStart = "\xFF\x4F\xFF\x51";
  if (bytes.starts_with(kStart)) return bytes;
  const size_t box = bytes.find("jp2c");
  const size_t start = bytes.find(kStart, box);
  return start == std::string_view::npos ? bytes : bytes.substr(start);
}

}  // namespace

cv::Mat DecodeJpeg2000(const Jpeg2000Tile& tile, int shrink) {
  const Owned<opj_codec_t> codec(opj_create_decompress(OPJ_CODEC_J2K), opj_destroy_codec);
  std::string complaint = "a damaged JPEG 2000 tile";
  opj_set_error_handler(
      codec.get(),
      [](const char* message, void* data) {
        *static_cast<std::string*>(data) = std::string(message, std::strcspn(message, "\n"));
      },
      &complaint);
  opj_dparameters_t parameters;
  opj_set_default_decoder_parameters(&parameters);
  opj_setup_decoder(codec.get(), &parameters);

  std::string_view rest = Codestream(tile.bytes);
  const Owned<opj_stream_t> stream = StreamOver(rest);
  opj_image_t* header = nullptr;
  const bool has_header = opj_read_header(stream.get(), codec.get(), &header) != 0;
  const Owned<opj_image_t> image(header, opj_image_destroy);
  if (!has_header) throw Error(complaint);
  const Owned<opj_codestream_info_v2_t> info(
      opj_get_cstr_info(codec.get()),
      [](opj_codestream_info_v2_t* owned) { opj_destroy_cstr_info(&owned); });
  if (!info || !Matches(*image, *info, tile))
    throw Error("a JPEG 2000 tile has another size or other colours than the slide");

  const cv::Size size = cv::Size_<uint32_t>(image->x1, image->y1);
  const bool is_transformed = info->m_default_tile_info.mct != 0;
  const bool is_ycbcr = CV_MAT_CN(tile.type) == 3 && (tile.is_ycbcr || image->comps[1].dx > 1 ||
                                                      (tile.tagged_ycbcr && !is_transformed));
  const uint32_t skipped =
      std::min<uint32_t>(std::countr_zero(static_cast<unsigned>(shrink)),
                         info->m_default_tile_info.tccp_info->numresolutions - 1);
  if (opj_set_decoded_resolution_factor(codec.get(), skipped) == 0 ||
      opj_set_decode_area(codec.get(), image.get(), 0, 0, 0, 0) == 0 ||
      opj_decode(codec.get(), stream.get(), image.get()) == 0)
    throw Error(complaint);
  return ToPixels(*image, tile.type, is_ycbcr, (size + cv::Size(shrink - 1, shrink - 1)) / shrink);
}

}  // namespace cdscore
