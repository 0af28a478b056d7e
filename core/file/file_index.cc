#include "core/file/file_index.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <tuple>

#include "core/base/compress.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "core/file/file_blocks.h"
#include "core/model/ledger.h"
#include "core/model/notes.h"
#include "core/model/run.h"
#include "core/model/wire.h"
#include "reel/limits.h"

namespace reel {
namespace {

// The size of a run whose payloads, notes and columns are all at their limits.
constexpr size_t kMaxRunBytes = 2 * kMaxChunkBytes + kMaxNotesBytes + 64 * kMaxChunksPerRun;

absl::Status ReadMessage(InputBytes& input, uint64_t offset, BlockKind kind, size_t limit,
                         google::protobuf::MessageLite& message) {
  REEL_ASSIGN_OR_RETURN(const std::optional<Block> block, ReadBlock(input, offset));
  if (block && block->sound && block->kind == kind) {
    const absl::StatusOr<std::string> bytes = Decompress(block->body, limit);
    if (bytes.ok() && ParseQuietly(*bytes, message)) return absl::OkStatus();
  }
  return DataLoss("the block at byte {} is damaged", offset);
}

absl::StatusOr<v1::FileIndex> ReadIndex(InputBytes& input) {
  REEL_ASSIGN_OR_RETURN(const std::optional<uint64_t> offset, ReadFooter(input));
  if (!offset) return DataLoss("it has no footer");
  v1::FileIndex index;
  REEL_RETURN_IF_ERROR(ReadMessage(input, *offset, BlockKind::kIndex, kMaxBlockBytes, index));
  const auto is_tick = [](Tick tick) { return tick >= 0 && tick <= kMaxTick; };
  const v1::TickRange& ticks = index.summary().ticks();
  const bool has_valid_range =
      is_tick(ticks.from()) && is_tick(ticks.to()) && ticks.from() <= ticks.to();
  const bool is_valid = has_valid_range && index.summary().state() != v1::Summary::STATE_LIVE &&
                        static_cast<size_t>(index.summary().tracks_size()) <= kMaxTracks &&
                        std::ranges::all_of(index.events(), is_tick, &v1::Event::tick);
  if (!is_valid) return DataLoss("its index makes no sense");
  return index;
}

// The header is the first block. If that is damaged, this looks for the spare copy near the end.
absl::StatusOr<Block> FindHeader(InputBytes& input) {
  bool cut_off = input.size() < kPreambleBytes + kBlockHeadBytes;
  for (uint64_t offset = kPreambleBytes; offset < input.size();) {
    REEL_ASSIGN_OR_RETURN(std::optional<Block> block, ReadBlock(input, offset));
    if (block && block->sound && block->kind == BlockKind::kHeader) return *std::move(block);
    if (block && offset == kPreambleBytes && block->end > input.size()) cut_off = true;
    REEL_ASSIGN_OR_RETURN(offset, FindBlock(input, block ? block->end : offset + 1));
  }
  return DataLoss("{}: {} in its header, without which nothing can be read", input.name(),
                  cut_off ? "cut off" : "damaged");
}

// Rebuilds the index from the blocks, and says what is wrong with them.
class IndexRebuilder {
 public:
  IndexRebuilder(InputBytes& input, FileContents& contents) : input_(input), contents_(contents) {}

  // `stored` is the index at the end of the file, if that could be read.
  absl::Status Run(const absl::StatusOr<v1::FileIndex>& stored) {
    REEL_RETURN_IF_ERROR(FindRuns(kPreambleBytes));
    for (const uint64_t run : windows_) REEL_RETURN_IF_ERROR(AddWindowRun(run));

    v1::Summary& summary = *ledger_.mutable_summary();
    if (stored.ok()) {
      MarkComplete(ledger_, LastTick(FromWire(contents_.header, stored->summary())));
      *summary.mutable_tags() = stored->summary().tags();
      *summary.mutable_private_tags() = stored->summary().private_tags();
    }
    summary.set_state(stored.ok() ? stored->summary().state() : v1::Summary::STATE_ABANDONED);
    SetIndexSummary(contents_.index, summary);

    if (cut_off_) {
      const double seconds = static_cast<double>(summary.ticks().to() - summary.ticks().from()) /
                             contents_.header.tick_rate;
      Report(summary.has_ticks()
                 ? fmt::format("cut off after window {}; \"reel recover\" can save the first {}",
                               summary.windows(), ClockTime(seconds))
                 : "cut off in its first window");
    } else if (!stored.ok() && contents_.damage.empty()) {
      Report("damaged at its end; \"reel recover\" can save all of the match");
    }
    return absl::OkStatus();
  }

 private:
  using ChunkId = std::tuple<TrackId, WriterId, uint64_t>;

  absl::Status FindRuns(uint64_t offset) {
    REEL_ASSIGN_OR_RETURN(const std::optional<uint64_t> footer, ReadFooter(input_));
    cut_off_ = !footer;
    while (offset < input_.size()) {
      REEL_ASSIGN_OR_RETURN(const std::optional<Block> block, ReadBlock(input_, offset));
      uint64_t end = block ? block->end : 0;
      if (!block) {
        REEL_ASSIGN_OR_RETURN(end, FindBlock(input_, offset + 1));
      }
      if (block && block->kind == BlockKind::kIndex && end + kFooterBytes <= input_.size()) {
        cut_off_ = false;
        end += kFooterBytes;
      }
      bool is_intact = block && block->sound;
      if (is_intact && block->kind == BlockKind::kRun) is_intact = RegisterRun(offset);
      const bool is_torn_end = cut_off_ && end >= input_.size();  // Run reports that.
      if (!is_intact && !is_torn_end) {
        Report(fmt::format("damaged between bytes {} and {}; \"reel recover\" can save the rest",
                           offset, std::min(end, input_.size())));
      }
      offset = end;
    }
    return absl::OkStatus();
  }

  // Remembers where the run is. Returns false if it is damaged.
  bool RegisterRun(uint64_t offset) {
    std::vector<Chunk> chunks;
    if (!ReadRun(input_, offset, chunks).ok()) return false;
    const Envelope& first = chunks.front().envelope;
    if (first.is_baseline) {
      baselines_.try_emplace({first.track, first.writer, first.number}, offset);
    } else {
      windows_.push_back(offset);
    }
    return true;
  }

  // If the ledger refuses a run, something that it depends on has been lost, and it is left out.
  absl::Status AddWindowRun(uint64_t offset) {
    std::vector<Chunk> chunks;
    REEL_RETURN_IF_ERROR(ReadRun(input_, offset, chunks));
    const Envelope& first = chunks.front().envelope;
    absl::Status status;
    if (first.baseline) status = AddBaseline({first.track, first.writer, *first.baseline});
    if (status.ok()) status = AddRun(chunks, offset);
    if (!status.ok() && contents_.damage.empty()) {
      Report(fmt::format("damaged at byte {}: {}", offset, Message(status)));
    }
    return absl::OkStatus();
  }

  absl::Status AddBaseline(const ChunkId& id) {
    if (added_baselines_.contains(id)) return absl::OkStatus();
    std::vector<Chunk> chunks;
    auto [track, writer, number] = id;
    do {
      const auto found = baselines_.find({track, writer, number});
      if (found == baselines_.end()) return DataLoss("its window's baseline is missing");
      chunks.clear();
      REEL_RETURN_IF_ERROR(ReadRun(input_, found->second, chunks));
      REEL_RETURN_IF_ERROR(AddRun(chunks, found->second));
      ++number;
    } while (chunks.back().envelope.parts_after > 0);
    added_baselines_.insert(id);
    return absl::OkStatus();
  }

  absl::Status AddRun(const std::vector<Chunk>& chunks, uint64_t offset) {
    for (const Chunk& chunk : chunks) {
      REEL_ASSIGN_OR_RETURN(const Notes notes, AddToLedger(ledger_, chunk));
      if (&chunk == &chunks.front()) AddRunToIndex(contents_.index, chunk.envelope, offset);
      AddNotesToIndex(contents_.index, notes);
    }
    return absl::OkStatus();
  }

  void Report(std::string_view what) {
    constexpr size_t kMaxReports = 100;
    if (contents_.damage.size() < kMaxReports) {
      contents_.damage.push_back(fmt::format("{}: {}", input_.name(), what));
    }
  }

  InputBytes& input_;
  FileContents& contents_;
  v1::Ledger ledger_ = NewLedger();
  std::vector<uint64_t> windows_;          // The offsets of windows' intact runs.
  std::map<ChunkId, uint64_t> baselines_;  // The offset of an intact copy of each part.
  std::set<ChunkId> added_baselines_;
  bool cut_off_ = false;
};

}  // namespace

absl::StatusOr<FileContents> ReadContents(InputBytes& input, Scan scan) {
  FileContents contents;
  const absl::Status preamble = CheckPreamble(input);
  if (absl::IsDataLoss(preamble)) {
    contents.damage.push_back(Message(preamble));
  } else {
    REEL_RETURN_IF_ERROR(preamble);
  }

  REEL_ASSIGN_OR_RETURN(const Block block, FindHeader(input));
  contents.packed_header = block.body;
  absl::StatusOr<MatchHeader> header = UnpackHeader(block.body);
  if (!header.ok()) return At(input.name(), header.status());
  contents.header = *std::move(header);

  absl::StatusOr<v1::FileIndex> index = ReadIndex(input);
  if (index.ok() && scan == Scan::kIfDamaged && block.start == kPreambleBytes) {
    contents.index = *std::move(index);
  } else {
    REEL_RETURN_IF_ERROR(IndexRebuilder(input, contents).Run(index));
  }
  return contents;
}

absl::Status ReadRun(InputBytes& input, uint64_t offset, std::vector<Chunk>& chunks) {
  v1::Run run;
  REEL_RETURN_IF_ERROR(ReadMessage(input, offset, BlockKind::kRun, kMaxRunBytes, run));
  return UnpackRun(run, chunks);
}

void AddRunToIndex(v1::FileIndex& index, const Envelope& first, uint64_t offset) {
  v1::FileIndex::Entry& entry = *index.add_entries();
  entry.set_offset(offset);
  entry.set_track(first.track);
  entry.set_window(first.window);
  entry.set_first_number(first.number);
  if (!first.is_baseline) return;
  entry.set_is_baseline(true);
  entry.set_writer(first.writer);
}

void AddNotesToIndex(v1::FileIndex& index, const Notes& notes) {
  for (const Event& event : notes.events) *index.add_events() = ToWire(event);
  for (const RosterEntry& entry : notes.roster) *index.add_roster() = ToWire(entry);
}

void SetIndexSummary(v1::FileIndex& index, const v1::Summary& summary) {
  std::vector<const v1::Player*> players;  // Each one's last change, in order of arrival.
  std::map<std::string_view, size_t> places;
  for (const v1::Player& change : index.roster()) {
    const auto [place, is_new] = places.try_emplace(change.id(), players.size());
    if (is_new) players.push_back(&change);
    if (change.since() >= players[place->second]->since()) players[place->second] = &change;
  }
  if (players.size() > kMaxPlayers) {
    std::ranges::stable_sort(players, std::greater(), [](const v1::Player* player) {
      return std::pair(!player->away(), player->since());
    });
    players.resize(kMaxPlayers);
  }
  *index.mutable_summary() = summary;
  for (const v1::Player* player : players) *index.mutable_summary()->add_players() = *player;
}

absl::Status DropNotesOf(const std::set<TrackId>& tracks, InputBytes& input, v1::FileIndex& index) {
  index.clear_events();
  index.clear_roster();
  for (const v1::FileIndex::Entry& entry : index.entries()) {
    if (entry.is_baseline() || tracks.contains(entry.track())) continue;
    std::vector<Chunk> chunks;
    const absl::Status read = ReadRun(input, entry.offset(), chunks);
    if (absl::IsDataLoss(read)) continue;  // What cannot be played is no highlight.
    REEL_RETURN_IF_ERROR(read);
    for (const Chunk& chunk : chunks) {
      REEL_ASSIGN_OR_RETURN(const Notes notes, Notes::Parse(chunk.envelope));
      AddNotesToIndex(index, notes);
    }
  }
  return absl::OkStatus();
}

}  // namespace reel
