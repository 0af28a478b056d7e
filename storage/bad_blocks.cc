#include "storage/bad_blocks.h"

#include <fcntl.h>
#include <unistd.h>

#include <cinttypes>
#include <cstdio>
#include <optional>
#include <set>

#include "absl/strings/escaping.h"
#include "absl/strings/str_split.h"
#include "rocksdb/sst_file_reader.h"
#include "xxhash.h"

#include "core/match/input_bytes.h"
#include "core/match/little_endian.h"
#include "core/match/output_file.h"
#include "core/match/status.h"
#include "storage/directory.h"
#include "storage/keys.h"

namespace reel {
namespace {

namespace fs = std::filesystem;

// It has a line for each hole, with its two keys in hexadecimal.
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
rocksdb::Status FindDamage(const fs::path& table, Hole& hole) {
  rocksdb::SstFileReader reader({});
  if (rocksdb::Status opened = reader.Open(table); !opened.ok()) return opened;
  const std::unique_ptr<rocksdb::Iterator> it(reader.NewIterator({}));
  for (it->SeekToFirst(); it->Valid(); it->Next()) hole.from = it->key().ToString();
  rocksdb::Status status = it->status();
  if (status.ok()) return status;
  for (it->SeekToLast(); it->Valid(); it->Prev()) hole.to = it->key().ToString();
  return status;
}

absl::Status NoteHole(const fs::path& directory, const Hole& hole) {
  REEL_ASSIGN_OR_RETURN(std::vector<Hole> holes, ReadHoles(directory));
  holes.push_back(hole);
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<OutputFile> file,
                        OutputFile::Create(HolesFile(directory)));
  for (const auto& [from, to] : holes)
    REEL_RETURN_IF_ERROR(
        file->Write(absl::BytesToHexString(from) + " " + absl::BytesToHexString(to) + "\n"));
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

}  // namespace

bool NamesBadBlock(const absl::Status& failure) { return BadBlockIn(Message(failure)).has_value(); }

absl::Status EmptyBadBlocks(const fs::path& directory, const absl::Status& failure) {
  const fs::path table = FilesOf(directory) / BadBlockIn(Message(failure)).value().table;
  Hole hole{"", keys::Past(keys::kData)};
  rocksdb::Status damage = FindDamage(table, hole);
  if (damage.IsCorruption()) REEL_RETURN_IF_ERROR(NoteHole(directory, hole));
  for (std::set<uint64_t> emptied; damage.IsCorruption(); damage = FindDamage(table, hole)) {
    const std::optional<BadBlock> block = BadBlockIn(damage.ToString());
    if (!block || !emptied.insert(block->offset).second) return DataLoss("{}", damage.ToString());
    REEL_RETURN_IF_ERROR(Empty(table, *block));
  }
  return damage.ok() ? absl::OkStatus() : Unavailable("{}", damage.ToString());
}

absl::StatusOr<std::vector<Hole>> ReadHoles(const fs::path& directory) {
  constexpr size_t kPlenty = 1 << 20;
  std::vector<Hole> holes;
  if (std::error_code ignored; !exists(HolesFile(directory), ignored)) return holes;
  REEL_ASSIGN_OR_RETURN(const std::string text,
                        ReadSmallFile(HolesFile(directory), "a list of holes", kPlenty));
  for (const absl::string_view line : absl::StrSplit(text, '\n', absl::SkipEmpty())) {
    const std::pair<absl::string_view, absl::string_view> keys = absl::StrSplit(line, ' ');
    holes.push_back({absl::HexStringToBytes(keys.first), absl::HexStringToBytes(keys.second)});
  }
  return holes;
}

void ForgetHoles(const fs::path& directory) {
  std::error_code ignored;
  remove(HolesFile(directory), ignored);
}

}  // namespace reel
