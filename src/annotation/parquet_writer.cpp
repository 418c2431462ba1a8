#include <arrow/io/file.h>
#include <parquet/stream_writer.h>

#include <cmath>
#include <span>

#include "cdscore/annotation/write.h"
#include "cdscore/core/format.h"

namespace cdscore {

void WriteCellsParquet(const fs::path& path, const CellTable& table,
                       std::span<const char* const> regions) {
  using parquet::Repetition;
  using parquet::Type;
  using parquet::schema::GroupNode;
  using parquet::schema::PrimitiveNode;
  parquet::schema::NodeVector columns = {
      PrimitiveNode::Make("x", Repetition::REQUIRED, Type::DOUBLE),
      PrimitiveNode::Make("y", Repetition::REQUIRED, Type::DOUBLE),
      PrimitiveNode::Make("width", Repetition::REQUIRED, Type::FLOAT),
      PrimitiveNode::Make("height", Repetition::REQUIRED, Type::FLOAT),
      PrimitiveNode::Make("class", Repetition::REQUIRED, Type::BYTE_ARRAY,
                          parquet::ConvertedType::UTF8),
      PrimitiveNode::Make("score", Repetition::OPTIONAL, Type::FLOAT)};
  for (const Measurement& column : table.measurements)
    columns.push_back(PrimitiveNode::Make(column.name, Repetition::OPTIONAL, Type::FLOAT));
  if (!regions.empty())
    columns.push_back(PrimitiveNode::Make("region", Repetition::REQUIRED, Type::BYTE_ARRAY,
                                          parquet::ConvertedType::UTF8));
  const auto schema =
      std::static_pointer_cast<GroupNode>(GroupNode::Make("cells", Repetition::REQUIRED, columns));
  const auto if_defined = [](float value) {
    return std::isnan(value) ? std::nullopt : std::optional(value);
  };
  try {
    PARQUET_ASSIGN_OR_THROW(const auto stream, arrow::io::FileOutputStream::Open(path));
    auto file = parquet::ParquetFileWriter::Open(
        stream, schema,
        parquet::WriterProperties::Builder().compression(parquet::Compression::SNAPPY)->build());
    // Its destructor would swallow a failure to write the footer.
    parquet::ParquetFileWriter& closer = *file;
    parquet::StreamWriter writer(std::move(file));
    for (size_t row = 0; row < table.cells.size(); ++row) {
      const Cell& cell = table.cells[row];
      writer << cell.centre.x << cell.centre.y << cell.width << cell.height
             << table.classes.Name(cell.type) << if_defined(cell.score);
      for (const Measurement& column : table.measurements) writer << if_defined(column.values[row]);
      if (!regions.empty()) writer << regions[row];
      writer << parquet::EndRow;
    }
    closer.Close();
    PARQUET_THROW_NOT_OK(stream->Close());
  } catch (const parquet::ParquetException& error) {
    throw Error(path, Format("cannot be written ({}); choose another --out", error.what()));
  }
}

}  // namespace cdscore
