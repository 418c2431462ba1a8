#include <tiffio.h>

#include <algorithm>

#include "cdscore/core/format.h"
#include "support/tiffs.h"

namespace cdscore {
namespace {

void WriteBlocks(TIFF* tiff, const TiffPage& page) {
  std::vector<cv::Mat> planes = {page.pixels};
  if (page.planar) cv::split(page.pixels, planes);
  const cv::Size block =
      page.tile > 0 ? cv::Size(page.tile, page.tile) : cv::Size(page.pixels.cols, 7);
  int index = 0;
  for (const cv::Mat& plane : planes) {
    for (int y = 0; y < plane.rows; y += block.height) {
      for (int x = 0; x < plane.cols; x += block.width, ++index) {
        if (std::ranges::count(page.empty_tiles, index) > 0) continue;
        const cv::Rect area = cv::Rect({x, y}, block) & cv::Rect({}, plane.size());
        const cv::Mat pixels = cv::Mat::zeros(page.tile > 0 ? block : area.size(), plane.type());
        plane(area).copyTo(pixels({{}, area.size()}));
        const auto write = page.tile > 0 ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip;
        write(tiff, index, pixels.data, pixels.dataend - pixels.data);
      }
    }
  }
}

}  // namespace

std::string PutTiff(const fs::path& path, const std::vector<TiffPage>& pages) {
  TIFF* tiff = TIFFOpen(path.c_str(), "w");
  for (const TiffPage& page : pages) {
    const cv::Mat& pixels = page.pixels;
    for (const auto& [tag, value] : std::vector<std::pair<uint32_t, int>>{
             {TIFFTAG_IMAGEWIDTH, pixels.cols},
             {TIFFTAG_IMAGELENGTH, pixels.rows},
             {TIFFTAG_SUBFILETYPE, page.reduced ? 1 : 0},
             {TIFFTAG_BITSPERSAMPLE, pixels.depth() == CV_8U ? 8 : 16},
             {TIFFTAG_SAMPLESPERPIXEL, pixels.channels()},
             {TIFFTAG_PHOTOMETRIC,
              pixels.channels() == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB},
             {TIFFTAG_PLANARCONFIG, page.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG},
             {TIFFTAG_COMPRESSION, COMPRESSION_LZW}})
      TIFFSetField(tiff, tag, value);
    if (page.tile > 0) {
      TIFFSetField(tiff, TIFFTAG_TILEWIDTH, page.tile);
      TIFFSetField(tiff, TIFFTAG_TILELENGTH, page.tile);
    } else {
      TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, 7);
    }
    if (!page.description.empty())
      TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, page.description.c_str());
    if (!page.xmp.empty())
      TIFFSetField(tiff, TIFFTAG_XMLPACKET, static_cast<uint32_t>(page.xmp.size()),
                   page.xmp.data());
    WriteBlocks(tiff, page);
    TIFFWriteDirectory(tiff);
  }
  TIFFClose(tiff);
  return path;
}

std::string OmeImageXml(const std::string& name, cv::Size size, const std::string& attributes,
                        const std::string& content) {
  return Format(
      "<Image Name='{}'><Pixels DimensionOrder='XYCZT' SizeX='{}' SizeY='{}' SizeC='3' "
      "{}>{}</Pixels></Image>",
      name, size.width, size.height, attributes, content);
}

std::string OmeXml(const std::string& images, const std::string& uuid) {
  return Format("<OME xmlns='http://www.openmicroscopy.org/Schemas/OME/2016-06' UUID='{}'>{}</OME>",
                uuid, images);
}

}  // namespace cdscore
