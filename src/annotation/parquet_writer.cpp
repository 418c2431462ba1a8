#include <arrow/io/file.h>
#include <parquet/stream_writer.h>

#include "cdscore/annotation/write.h"

namespace cdscore {

void WriteCellsParquet(const fs::path& path, const Cells& cells) {
  using parquet::Repetition;
  using parquet::Type;
  using parquet::schema::GroupNode;
  using parquet::schema::PrimitiveNode;
  const auto schema = std::static_pointer_cast<GroupNode>(
      GroupNode::Make("cells", Repetition::REQUIRED,
                      {PrimitiveNode::Make("x", Repetition::REQUIRED, Type::DOUBLE),
                       PrimitiveNode::Make("y", Repetition::REQUIRED, Type::DOUBLE),
                       PrimitiveNode::Make("width", Repetition::REQUIRED, Type::FLOAT),
                       PrimitiveNode::Make("height", Repetition::REQUIRED, Type::FLOAT),
                       PrimitiveNode::Make("class", Repetition::REQUIRED, Type::BYTE_ARRAY,
                                           parquet::ConvertedType::UTF8),
                       PrimitiveNode::Make("score", Repetition::OPTIONAL, Type::FLOAT)}));
  try {
    PARQUET_ASSIGN_OR_THROW(const auto stream, arrow::io::FileOutputStream::Open(path));
    auto file = parquet::ParquetFileWriter::Open(
        stream, schema,
        parquet::WriterProperties::Builder().compression(parquet::Compression::SNAPPY)->build());
    // Its destructor would swallow a failure to write the footer.
    parquet::ParquetFileWriter& closer = *file;
    parquet::StreamWriter writer(std::move(file));
    for (const Cell& cell : cells) {
      writer << cell.centre.x << cell.centre.y << cell.width << cell.height << Name(cell.type)
             << (cell.HasScore() ? std::optional(cell.score) : std::nullopt) << parquet::EndRow;
    }
    closer.Close();
    PARQUET_THROW_NOT_OK(stream->Close());
  } catch (const parquet::ParquetException& error) {
    throw Error(path, Format("cannot be written ({}); choose another --out", error.what()));
  }
}

}  // namespace cdscore
