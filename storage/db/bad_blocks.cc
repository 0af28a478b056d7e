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

#include "core/port/input_bytes.h"
#include "core/base/little_endian.h"
#include "core/port/output_file.h"
#include "core/base/status.h"
#include "storage/db/directory.h"
#include "storage/db/keys.h"
#include "storage/db/rocksdb_status.h"

namespace reel {
namespace {

namespace fs = std::filesystem;

// It has a line for each hole: its table, and its two keys in hexadecimal.
fs::path HolesFile(const fs::path& directory) { return FilesOf(directory) / "HOLES"; }

struct BadBlock {
  std::string table;  // The file's name.
  uint64_t offset = 0;
  uint64_t size = 0;
};

// From "block checksum mismatch: ... in DIRECTORY/000012.sst offset 4096 size 4021".
std::optional<BadBlock> BadBlockIn(const std::string& message) {
  const size_t ending = message.rfind(".sst offset ");
  if (message.find("block checksum mismatch") == std::string::npos || ending == std::string::npos)
    return std::nullopt;
  const size_t name = message.rfind('/', ending) + 1;
  BadBlock block{message.substr(name, ending - name) + ".sst"};
  const int numbers = std::sscanf(&message[ending], ".sst offset %" SCNu64 " size %" SCNu64,
                                  &block.offset, &block.size);
  return numbers == 2 ? std::optional(block) : std::nullopt;
}

// Reads a table from each end until something fails, and narrows the hole to what lies between.
// Gives the first bad block. It fails if the damage is to what describes the table as a whole.
absl::StatusOr<std::optional<BadBlock>> FindBadBlock(const fs::path& table, Hole& hole) {
  rocksdb::BlockBasedTableOptions blocks;
  blocks.no_block_cache = true;  // Or else opening would read every part of the index.
  rocksdb::Options options;
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(blocks));
  rocksdb::SstFileReader reader(options);
  REEL_RETURN_IF_ERROR(Converted(reader.Open(table)));

  const std::unique_ptr<rocksdb::Iterator> it(reader.NewIterator({}));
  for (it->SeekToFirst(); it->Valid(); it->Next()) hole.from = it->key().ToString();
  const std::optional<BadBlock> block = BadBlockIn(it->status().ToString());
  if (!block) {
    REEL_RETURN_IF_ERROR(Converted(it->status()));
    return std::nullopt;
  }
  for (it->SeekToLast(); it->Valid(); it->Prev()) hole.to = it->key().ToString();
  return block;
}

absl::Status NoteHole(const fs::path& directory, const Hole& hole) {
  REEL_ASSIGN_OR_RETURN(std::vector<Hole> holes, ReadHoles(directory));
  holes.push_back(hole);
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<OutputFile> file,
                        OutputFile::Create(HolesFile(directory)));
  for (const auto& [table, from, to] : holes) {
    REEL_RETURN_IF_ERROR(file->Write(fmt::format("{} {} {}\n", table, absl::BytesToHexString(from),
                                                 absl::BytesToHexString(to))));
  }
  return file->Commit();
}

// A block of zeros has no restart points, and so no keys. A zero byte after it says that it is not
// compressed, and then comes the low half of its hash.
absl::Status Empty(const fs::path& table, const BadBlock& block) {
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

absl::Status EmptyAll(const fs::path& table) {
  for (std::set<uint64_t> emptied;;) {
    Hole ignored;
    REEL_ASSIGN_OR_RETURN(const std::optional<BadBlock> block, FindBadBlock(table, ignored));
    if (!block) return absl::OkStatus();
    if (!emptied.insert(block->offset).second)
      return DataLoss("a block of {} stays bad when it is written again", table.string());
    REEL_RETURN_IF_ERROR(Empty(table, *block));
  }
}

}  // namespace

bool NamesBadBlock(const absl::Status& failure) { return BadBlockIn(Message(failure)).has_value(); }

absl::Status EmptyBadBlocks(const fs::path& directory, const absl::Status& failure) {
  Hole hole{BadBlockIn(Message(failure)).value().table, "", keys::Past(keys::kData)};
  const fs::path table = FilesOf(directory) / hole.table;
  REEL_ASSIGN_OR_RETURN(const std::optional<BadBlock> first, FindBadBlock(table, hole));
  if (!first) return absl::OkStatus();
  REEL_RETURN_IF_ERROR(NoteHole(directory, hole));
  return EmptyAll(table);
}

bool Touches(std::span<const Hole> holes, std::string_view prefix) {
  return std::ranges::any_of(
      holes, [&](const Hole& hole) { return hole.from < keys::Past(prefix) && hole.to >= prefix; });
}

absl::Status RewriteTables(rocksdb::DB& db, std::span<const Hole> holes) {
  std::vector<rocksdb::LiveFileMetaData> tables;
  db.GetLiveFilesMetaData(&tables);
  for (const rocksdb::LiveFileMetaData& table : tables) {
    if (std::ranges::count(holes, table.relative_filename, &Hole::table) == 0) continue;
    // The process may have died after it noted the hole.
    REEL_RETURN_IF_ERROR(EmptyAll(fs::path(table.directory) / table.relative_filename));
    rocksdb::CompactionOptions options;
    options.compression = rocksdb::kDisableCompressionOption;  // As for any table of its level.
    REEL_RETURN_IF_ERROR(
        Converted(db.CompactFiles(options, {table.relative_filename}, table.level)));
  }
  return Converted(db.EnableAutoCompaction({db.DefaultColumnFamily()}));
}

absl::StatusOr<std::vector<Hole>> ReadHoles(const fs::path& directory) {
  constexpr size_t kPlenty = 1 << 20;
  std::vector<Hole> holes;
  if (std::error_code ignored; !exists(HolesFile(directory), ignored)) return holes;
  REEL_ASSIGN_OR_RETURN(const std::string text,
                        ReadSmallFile(HolesFile(directory), "a list of holes", kPlenty));
  for (const absl::string_view line : absl::StrSplit(text, '\n', absl::SkipEmpty())) {
    std::vector<std::string> words = absl::StrSplit(line, ' ');
    words.resize(3);
    holes.push_back({words[0], absl::HexStringToBytes(words[1]), absl::HexStringToBytes(words[2])});
  }
  return holes;
}

void ForgetHoles(const fs::path& directory) {
  std::error_code ignored;
  remove(HolesFile(directory), ignored);
}

}  // namespace reel
