#include "storage/db/bad_blocks.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <optional>
#include <set>

#include "absl/strings/escaping.h"
#include "absl/strings/str_split.h"
#include "rocksdb/db.h"
#include "rocksdb/sst_file_reader.h"
#include "rocksdb/table.h"
#include "xxhash.h"

#include "core/base/little_endian.h"
#include "core/base/status.h"
#include "core/port/input_bytes.h"
#include "core/port/output_file.h"
#include "storage/db/directory.h"
#include "storage/db/keys.h"
#include "storage/db/rocksdb_status.h"

namespace reel {
namespace {

namespace fs = std::filesystem;

// The file has a line for each range: its table, and its two keys in hexadecimal.
fs::path LostRangesFile(const fs::path& directory) { return FilesOf(directory) / "HOLES"; }

struct BadBlock {
  std::string table;  // The file's name.
  uint64_t offset = 0;
  uint64_t size = 0;
};

// Parses "block checksum mismatch: ... in DIRECTORY/000012.sst offset 4096 size 4021".
std::optional<BadBlock> ParseBadBlock(const std::string& message) {
  const size_t extension = message.rfind(".sst offset ");
  if (message.find("block checksum mismatch") == std::string::npos ||
      extension == std::string::npos) {
    return std::nullopt;
  }
  const size_t name = message.rfind('/', extension) + 1;
  BadBlock block{message.substr(name, extension - name) + ".sst"};
  const int numbers = std::sscanf(&message[extension], ".sst offset %" SCNu64 " size %" SCNu64,
                                  &block.offset, &block.size);
  return numbers == 2 ? std::optional(block) : std::nullopt;
}

// Returns the table's first bad block, if it has one. It reads from each end until something fails,
// and narrows `lost_range` to the keys between. Fails if the table's own metadata is damaged.
absl::StatusOr<std::optional<BadBlock>> FindBadBlock(const fs::path& table, LostRange& lost_range) {
  rocksdb::BlockBasedTableOptions blocks;
  blocks.no_block_cache = true;  // Or else opening would read every part of the index.
  rocksdb::Options options;
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(blocks));
  rocksdb::SstFileReader reader(options);
  REEL_RETURN_IF_ERROR(FromRocksDb(reader.Open(table)));

  const std::unique_ptr<rocksdb::Iterator> it(reader.NewIterator({}));
  for (it->SeekToFirst(); it->Valid(); it->Next()) lost_range.from = it->key().ToString();
  const std::optional<BadBlock> block = ParseBadBlock(it->status().ToString());
  if (!block) {
    REEL_RETURN_IF_ERROR(FromRocksDb(it->status()));
    return std::nullopt;
  }
  for (it->SeekToLast(); it->Valid(); it->Prev()) lost_range.to = it->key().ToString();
  return block;
}

absl::Status SaveLostRange(const fs::path& directory, const LostRange& lost_range) {
  REEL_ASSIGN_OR_RETURN(std::vector<LostRange> lost_ranges, ReadLostRanges(directory));
  lost_ranges.push_back(lost_range);
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<OutputFile> file,
                        OutputFile::Create(LostRangesFile(directory)));
  for (const auto& [table, from, to] : lost_ranges) {
    REEL_RETURN_IF_ERROR(file->Write(fmt::format("{} {} {}\n", table, absl::BytesToHexString(from),
                                                 absl::BytesToHexString(to))));
  }
  return file->Commit();
}

// A block of zeros has no restart points, and so no keys. A zero byte after it says that it is not
// compressed, and then comes the low half of its hash.
absl::Status EmptyBlock(const fs::path& table, const BadBlock& block) {
  std::string bytes(block.size + 1, '\0');
  AppendFixed(bytes, static_cast<uint32_t>(XXH3_64bits(bytes.data(), block.size)));
  const int file = open(table.c_str(), O_WRONLY | O_CLOEXEC);
  const ssize_t written =
      pwrite(file, bytes.data(), bytes.size(), static_cast<off_t>(block.offset));
  const bool synced = written == std::ssize(bytes) && fdatasync(file) == 0;
  const std::string cause = std::generic_category().message(errno);
  close(file);
  return synced ? absl::OkStatus() : Unavailable("cannot write to {}: {}", table.string(), cause);
}

absl::Status EmptyAllBadBlocks(const fs::path& table) {
  std::set<uint64_t> emptied;
  while (true) {
    LostRange ignored;
    REEL_ASSIGN_OR_RETURN(const std::optional<BadBlock> block, FindBadBlock(table, ignored));
    if (!block) return absl::OkStatus();
    if (emptied.contains(block->offset)) {
      return DataLoss("a block of {} stays bad when it is written again", table.string());
    }
    emptied.insert(block->offset);
    REEL_RETURN_IF_ERROR(EmptyBlock(table, *block));
  }
}

}  // namespace

bool IsBadBlockError(const absl::Status& failure) {
  return ParseBadBlock(Message(failure)).has_value();
}

absl::Status EmptyBadBlocks(const fs::path& directory, const absl::Status& failure) {
  LostRange lost_range{ParseBadBlock(Message(failure)).value().table, "",
                       keys::PrefixEnd(keys::kData)};
  const fs::path table = FilesOf(directory) / lost_range.table;
  REEL_ASSIGN_OR_RETURN(const std::optional<BadBlock> first, FindBadBlock(table, lost_range));
  if (!first) return absl::OkStatus();
  REEL_RETURN_IF_ERROR(SaveLostRange(directory, lost_range));
  return EmptyAllBadBlocks(table);
}

bool OverlapsPrefix(std::span<const LostRange> lost_ranges, std::string_view prefix) {
  return std::ranges::any_of(lost_ranges, [&](const LostRange& lost_range) {
    return lost_range.from < keys::PrefixEnd(prefix) && lost_range.to >= prefix;
  });
}

absl::Status RewriteTables(rocksdb::DB& db, std::span<const LostRange> lost_ranges) {
  std::vector<rocksdb::LiveFileMetaData> tables;
  db.GetLiveFilesMetaData(&tables);
  for (const rocksdb::LiveFileMetaData& table : tables) {
    if (std::ranges::count(lost_ranges, table.relative_filename, &LostRange::table) == 0) continue;
    // The process may have died between saving the range and emptying the blocks.
    REEL_RETURN_IF_ERROR(EmptyAllBadBlocks(fs::path(table.directory) / table.relative_filename));
    rocksdb::CompactionOptions options;
    options.compression = rocksdb::kDisableCompressionOption;  // As for any table of its level.
    REEL_RETURN_IF_ERROR(
        FromRocksDb(db.CompactFiles(options, {table.relative_filename}, table.level)));
  }
  return FromRocksDb(db.EnableAutoCompaction({db.DefaultColumnFamily()}));
}

absl::StatusOr<std::vector<LostRange>> ReadLostRanges(const fs::path& directory) {
  constexpr size_t kMaxFileBytes = 1 << 20;
  std::vector<LostRange> lost_ranges;
  if (std::error_code ignored; !exists(LostRangesFile(directory), ignored)) return lost_ranges;
  REEL_ASSIGN_OR_RETURN(const std::string text,
                        ReadSmallFile(LostRangesFile(directory), "a list of holes", kMaxFileBytes));
  for (const absl::string_view line : absl::StrSplit(text, '\n', absl::SkipEmpty())) {
    std::vector<std::string> words = absl::StrSplit(line, ' ');
    words.resize(3);
    lost_ranges.push_back(
        {words[0], absl::HexStringToBytes(words[1]), absl::HexStringToBytes(words[2])});
  }
  return lost_ranges;
}

void ClearLostRanges(const fs::path& directory) {
  std::error_code ignored;
  remove(LostRangesFile(directory), ignored);
}

}  // namespace reel
