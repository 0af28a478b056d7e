#include "storage/archive/packing.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "core/base/compress.h"
#include "core/file/file_blocks.h"
#include "core/file/file_index.h"
#include "core/file/file_sink.h"
#include "core/model/ledger.h"
#include "core/model/run.h"
#include "reel/limits.h"
#include "storage/db/directory.h"
#include "storage/db/index_writer.h"
#include "storage/db/keys.h"
#include "storage/db/runs.h"

namespace reel {
namespace {

// Equal for equal sets of chunks, in any order and however they are grouped into runs.
struct ChunkDigest {
  void Add(const std::vector<Chunk>& some) {
    chunks += some.size();
    for (const Chunk& chunk : some) checksums += chunk.envelope.checksum;
  }
  bool operator==(const ChunkDigest&) const = default;

  uint64_t chunks = 0;
  uint64_t checksums = 0;
};

absl::Status ScratchFailure() {
  return Unavailable("cannot write a file for the archive: {}",
                     std::generic_category().message(errno));
}

// Returns the keys in the order in which a recorder would have sent the runs, so that those of a
// kill cam lie together in the file.
absl::StatusOr<std::vector<std::string>> KeysOfRuns(const Database& database,
                                                    const std::string& data) {
  std::set<std::tuple<Tick, bool, TrackId, uint64_t, std::string>> order;
  for (const std::string& prefix : {keys::Baselines(data), keys::Windows(data)}) {
    REEL_RETURN_IF_ERROR(
        ScanMessages<v1::Run>(database, prefix, "", [&](std::string_view key, const v1::Run& run) {
          order.emplace(run.window(), run.track() == kMainTrack, run.track(), run.first_number(),
                        prefix + std::string(key));
          return true;
        }));
  }
  std::vector<std::string> sorted;
  sorted.reserve(order.size());
  for (const auto& run : order) sorted.push_back(std::get<std::string>(run));
  return sorted;
}

absl::StatusOr<ChunkDigest> CopyMatchToSink(const Database& database, Archive& archive,
                                            const std::string& match,
                                            const internal::StoredMatch& entry, ChunkSink& sink) {
  const std::string data = keys::Data(entry.serial());
  const auto load = [&](const std::string& key) -> absl::StatusOr<std::string> {
    REEL_ASSIGN_OR_RETURN(std::optional<std::string> value, database.Get(key));
    if (!value) return Aborted("it changed while it was being read");
    return *std::move(value);
  };
  REEL_ASSIGN_OR_RETURN(const std::string packed, load(keys::Header(data)));
  REEL_ASSIGN_OR_RETURN(MatchHeader header, UnpackHeader(packed));
  header.private_tags = FromWire(entry.ledger().summary().private_tags());
  sink.Claim(header, /*writer=*/0, /*first_tick=*/0);

  ChunkDigest digest;
  REEL_ASSIGN_OR_RETURN(const std::vector<std::string> runs, KeysOfRuns(database, data));
  for (const std::string& key : runs) {
    REEL_ASSIGN_OR_RETURN(const std::string value, load(key));
    v1::Run run;
    ParseQuietly(value, run);
    std::vector<Chunk> chunks;
    REEL_RETURN_IF_ERROR(IsStub(run) ? archive.Read(match, run, chunks) : UnpackRun(run, chunks));
    digest.Add(chunks);
    for (Chunk& chunk : chunks) sink.Write(std::move(chunk));
    REEL_RETURN_IF_ERROR(sink.status());
  }
  const v1::Summary& summary = entry.ledger().summary();
  sink.End(LastTick(FromWire({}, summary)), FromWire(summary.tags()));
  REEL_RETURN_IF_ERROR(sink.status());
  return digest;
}

v1::Run StubOf(const std::vector<Chunk>& chunks, const v1::ArchivedFile& file, uint64_t offset) {
  Chunk whole{chunks.front().envelope};
  whole.envelope.last_tick = chunks.back().envelope.last_tick;
  v1::Run stub = RunOf(whole);
  stub.clear_sizes();
  stub.clear_noted();
  stub.clear_received_ms();
  stub.clear_checksum();
  v1::Run::Archived& place = *stub.mutable_archived();
  *place.mutable_file() = file;
  place.set_offset(offset);
  place.set_chunks(chunks.size());
  for (const Chunk& chunk : chunks) {
    place.set_payload_bytes(place.payload_bytes() + chunk.payload.size());
  }
  return stub;
}

absl::StatusOr<ChunkDigest> AddStubs(InputBytes& file, internal::Record::Archive& record) {
  REEL_ASSIGN_OR_RETURN(const FileContents contents, ReadContents(file, Scan::kIfDamaged));
  if (contents.index.entries_size() > kMaxArchivedRuns) {
    return ResourceExhausted("an archived match may have {} runs of chunks", kMaxArchivedRuns);
  }
  ChunkDigest digest;
  std::set<std::string> seen;  // The file may have a spare copy of each baseline.
  for (const v1::FileIndex::Entry& block : contents.index.entries()) {
    std::vector<Chunk> chunks;
    REEL_RETURN_IF_ERROR(ReadRun(file, block.offset(), chunks));
    v1::Run stub = StubOf(chunks, record.file(), block.offset());
    const bool is_new = seen.insert(keys::Run("", stub)).second;
    if (!is_new) continue;
    digest.Add(chunks);
    *record.add_runs() = std::move(stub);
  }
  return digest;
}

}  // namespace

absl::StatusOr<PackedMatch> PackMatch(const Database& database, Archive& archive,
                                      const std::string& match, const internal::StoredMatch& entry,
                                      const std::filesystem::path& scratch) {
  std::string name = scratch / ".packing-XXXXXX";
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor < 0) return ScratchFailure();
  unlink(name.c_str());
  uint64_t size = 0;
  const auto output = [&](std::string_view bytes, bool /*last*/) {
    size += bytes.size();
    if (size > kMaxArchivedBytes) {
      return ResourceExhausted("an archived match may have {} GiB", kMaxArchivedBytes >> 30);
    }
    while (!bytes.empty()) {
      const ssize_t written = write(descriptor, bytes.data(), bytes.size());
      if (written < 0) return ScratchFailure();
      bytes.remove_prefix(written);
    }
    return absl::OkStatus();
  };
  const absl::StatusOr<ChunkDigest> stored =
      CopyMatchToSink(database, archive, match, entry, *NewStreamingSink(output));
  PackedMatch packed{InputBytes::OfOpenFile(std::make_shared<File>(descriptor), size, "its file")};
  REEL_RETURN_IF_ERROR(stored.status());

  REEL_ASSIGN_OR_RETURN(const std::string hash, Sha256Of(*packed.file));
  v1::ArchivedFile& file = *packed.record.mutable_file();
  file.set_edition(entry.chunks_edition());
  file.set_hash(keys::Number(hash));
  file.set_bytes(size);
  REEL_ASSIGN_OR_RETURN(const ChunkDigest in_file, AddStubs(*packed.file, packed.record));
  if (in_file != *stored) return DataLoss("its file does not have the chunks that the store has");
  return packed;
}

absl::StatusOr<std::string> WriteCard(const Database& database, const std::string& match,
                                      const internal::StoredMatch& entry,
                                      const internal::Record::Archive* record) {
  constexpr int kLevel = 3;
  internal::Card card;
  card.set_store_format(kStoreFormat);
  card.set_match(match);
  *card.mutable_entry() = entry;
  const auto add = [&](std::string_view key, std::string_view value) {
    if (IsSecondaryIndexKey(key)) return true;
    internal::Pair& pair = *card.add_pairs();
    pair.set_key(key.data(), key.size());
    pair.set_value(value.data(), value.size());
    return true;
  };
  std::string first_key;
  if (record != nullptr) {
    *card.mutable_entry()->mutable_file() = record->file();
    for (const v1::Run& stub : record->runs()) add(keys::Run("", stub), stub.SerializeAsString());
    first_key = keys::PrefixEnd(keys::Windows(""));  // The stubs replace the stored runs.
  }
  REEL_RETURN_IF_ERROR(
      database.Scan(keys::Data(entry.serial()), first_key, Direction::kForward, add));
  if (card.ByteSizeLong() > kMaxBlockBytes) {
    return ResourceExhausted("an archived match may have {} MiB of events and clips",
                             kMaxBlockBytes >> 20);
  }
  return FrameBlock(BlockKind::kCard, Compress(card.SerializeAsString(), kLevel));
}

absl::StatusOr<internal::Card> ReadCard(std::string bytes) {
  REEL_ASSIGN_OR_RETURN(const std::optional<Block> block,
                        ReadBlock(*InputBytes::InMemory(std::move(bytes), ""), 0));
  const absl::StatusOr<std::string> body = Decompress(block ? block->body : "", kMaxBlockBytes);
  internal::Card card;
  if (!body.ok() || !ParseQuietly(*body, card)) return DataLoss("it is damaged");
  REEL_RETURN_IF_ERROR(RefuseIfNewer(card.store_format(), "it"));
  return card;
}

}  // namespace reel
