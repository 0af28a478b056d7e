#include "core/file/file_index.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <tuple>

#include "core/base/compress.h"
#include "core/file/file_blocks.h"
#include "core/model/ledger.h"
#include "core/model/notes.h"
#include "core/model/run.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "core/model/wire.h"
#include "reel/limits.h"

namespace reel {
namespace {

// Payloads, notes and columns, each at its limit.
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
  bool sane = is_tick(ticks.from()) && is_tick(ticks.to()) && ticks.from() <= ticks.to() &&
              index.summary().state() != v1::Summary::STATE_LIVE &&
              static_cast<size_t>(index.summary().tracks_size()) <= kMaxTracks;
  for (const v1::Event& event : index.events()) sane = sane && is_tick(event.tick());
  if (!sane) return DataLoss("its index makes no sense");
  return index;
}

// The first block, or else its spare.
absl::StatusOr<Block> FindHeader(InputBytes& input) {
  bool cut_off = input.size() < kPreambleBytes + kBlockHeadBytes;
  for (uint64_t offset = kPreambleBytes; offset < input.size();) {
    REEL_ASSIGN_OR_RETURN(std::optional<Block> block, ReadBlock(input, offset));
    if (block && block->sound && block->kind == BlockKind::kHeader) return *std::move(block);
    cut_off = cut_off || (block && offset == kPreambleBytes && block->end > input.size());
    REEL_ASSIGN_OR_RETURN(offset, FindBlock(input, block ? block->end : offset + 1));
  }
  return DataLoss("{}: {} in its header, without which nothing can be read", input.name(),
                  cut_off ? "cut off" : "damaged");
}

// Rebuilds the index from the blocks, and says what is wrong with them.
class Scanner {
 public:
  Scanner(InputBytes& input, FileContents& contents) : input_(input), contents_(contents) {}

  absl::Status Run(const absl::StatusOr<v1::FileIndex>& stored) {
    REEL_RETURN_IF_ERROR(FindRuns(kPreambleBytes));
    for (const uint64_t run : windows_) REEL_RETURN_IF_ERROR(EnterWindowRun(run));

    v1::Summary& summary = *ledger_.mutable_summary();
    if (stored.ok()) {
      Complete(ledger_, LastTick(FromWire(contents_.header, stored->summary())));
      *summary.mutable_tags() = stored->summary().tags();
    }
    summary.set_state(stored.ok() ? stored->summary().state() : v1::Summary::STATE_ABANDONED);
    SetSummary(contents_.index, summary);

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
      const bool sound = block && block->sound && (block->kind != BlockKind::kRun || Found(offset));
      if (!sound && !(cut_off_ && end >= input_.size())) {
        Report(fmt::format("damaged between bytes {} and {}; \"reel recover\" can save the rest",
                           offset, std::min(end, input_.size())));
      }
      offset = end;
    }
    return absl::OkStatus();
  }

  bool Found(uint64_t offset) {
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

  // A run that cannot follow what was entered before it has lost what it depends on.
  absl::Status EnterWindowRun(uint64_t offset) {
    std::vector<Chunk> chunks;
    REEL_RETURN_IF_ERROR(ReadRun(input_, offset, chunks));
    const Envelope& first = chunks.front().envelope;
    absl::Status status;
    if (first.baseline) status = EnterBaseline({first.track, first.writer, *first.baseline});
    if (status.ok()) status = EnterRun(chunks, offset);
    if (!status.ok() && contents_.damage.empty()) {
      Report(fmt::format("damaged at byte {}: {}", offset, Message(status)));
    }
    return absl::OkStatus();
  }

  absl::Status EnterBaseline(const ChunkId& id) {
    if (entered_.contains(id)) return absl::OkStatus();
    std::vector<Chunk> chunks;
    for (ChunkId part = id; chunks.empty() || chunks.back().envelope.parts_after > 0;
         ++std::get<2>(part)) {
      const auto found = baselines_.find(part);
      if (found == baselines_.end()) return DataLoss("its window's baseline is missing");
      chunks.clear();
      REEL_RETURN_IF_ERROR(ReadRun(input_, found->second, chunks));
      REEL_RETURN_IF_ERROR(EnterRun(chunks, found->second));
    }
    entered_.insert(id);
    return absl::OkStatus();
  }

  absl::Status EnterRun(const std::vector<Chunk>& chunks, uint64_t offset) {
    for (const Chunk& chunk : chunks) {
      REEL_ASSIGN_OR_RETURN(const Notes notes, Enter(ledger_, chunk));
      if (&chunk == &chunks.front()) AddEntry(contents_.index, chunk.envelope, offset);
      AddNotes(contents_.index, notes);
    }
    return absl::OkStatus();
  }

  void Report(std::string_view what) {
    constexpr size_t kMostReports = 100;
    if (contents_.damage.size() < kMostReports) {
      contents_.damage.push_back(fmt::format("{}: {}", input_.name(), what));
    }
  }

  InputBytes& input_;
  FileContents& contents_;
  v1::Ledger ledger_ = NewLedger();
  std::vector<uint64_t> windows_;          // The offsets of sound runs.
  std::map<ChunkId, uint64_t> baselines_;  // The offset of a sound copy of each.
  std::set<ChunkId> entered_;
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
    REEL_RETURN_IF_ERROR(Scanner(input, contents).Run(index));
  }
  return contents;
}

absl::Status ReadRun(InputBytes& input, uint64_t offset, std::vector<Chunk>& chunks) {
  v1::Run run;
  REEL_RETURN_IF_ERROR(ReadMessage(input, offset, BlockKind::kRun, kMaxRunBytes, run));
  return UnpackRun(run, chunks);
}

void AddEntry(v1::FileIndex& index, const Envelope& first, uint64_t offset) {
  v1::FileIndex::Entry& entry = *index.add_entries();
  entry.set_offset(offset);
  entry.set_track(first.track);
  entry.set_window(first.window);
  entry.set_first_number(first.number);
  if (!first.is_baseline) return;
  entry.set_is_baseline(true);
  entry.set_writer(first.writer);
}

void AddNotes(v1::FileIndex& index, const Notes& notes) {
  for (const Event& event : notes.events) *index.add_events() = ToWire(event);
  for (const RosterEntry& entry : notes.roster) *index.add_roster() = ToWire(entry);
}

void SetSummary(v1::FileIndex& index, const v1::Summary& summary) {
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
      AddNotes(index, notes);
    }
  }
  return absl::OkStatus();
}

}  // namespace reel
