#include "core/file/file_source.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "core/base/status.h"
#include "core/file/file_index.h"
#include "core/model/audience.h"
#include "core/model/topics.h"
#include "core/model/wire.h"
#include "core/query/cursor.h"
#include "core/query/highlights.h"
#include "core/query/requests.h"
#include "core/query/response_stream.h"
#include "reel/file.h"
#include "reel/limits.h"

namespace reel {
namespace {

// Nothing in it changes after construction, so streams on any threads may share one.
class FileView final : public MatchView {
 public:
  FileView(std::shared_ptr<InputBytes> input, FileContents contents)
      : input_(std::move(input)), contents_(std::move(contents)) {
    for (const v1::FileIndex::Entry& entry : contents_.index.entries()) {
      if (entry.is_baseline()) {
        baselines_[{entry.track(), entry.writer(), entry.first_number()}].push_back(entry.offset());
      } else {
        windows_[{entry.track(), entry.window()}][entry.first_number()] = entry.offset();
      }
    }
    contents_.index.mutable_summary()->clear_players();

    Repeated<v1::Event>& events = *contents_.index.mutable_events();
    std::stable_sort(events.pointer_begin(), events.pointer_end(),
                     [](const v1::Event* a, const v1::Event* b) { return a->tick() < b->tick(); });
    for (const v1::Event& event : events) {
      for (const std::string& topic : topics::Of(FromWire(event))) topics_[topic].push_back(&event);
    }
  }

  absl::StatusOr<MatchInfo> Info() {
    REEL_ASSIGN_OR_RETURN(const v1::Summary summary, FullSummary(SIZE_MAX));
    MatchInfo info = FromWire(contents_.header, summary);
    info.bytes = input_->size();
    info.damage = contents_.damage;
    return info;
  }

  // Returns a view with the events and roster of only the tracks that this audience is always sent.
  absl::StatusOr<std::shared_ptr<FileView>> LimitedTo(const std::string& audience) {
    std::set<TrackId> hidden;
    for (const Track& track : FromWire(contents_.header, contents_.index.summary()).tracks) {
      if (track.kind == TrackKind::kState && !AlwaysReads(audience, track.audience)) {
        hidden.insert(track.id);
      }
    }
    FileContents limited = contents_;
    if (!hidden.empty()) REEL_RETURN_IF_ERROR(DropNotesOf(hidden, *input_, limited.index));
    return std::make_shared<FileView>(input_, std::move(limited));
  }

  absl::StatusOr<v1::Summary> Summary() override { return contents_.index.summary(); }
  absl::StatusOr<std::string> PackedHeader() override { return contents_.packed_header; }

  absl::StatusOr<v1::Header> Listing() override { return ListingOf(contents_.header); }

  absl::StatusOr<std::vector<Event>> EventsIn(TickRange ticks) override {
    const Repeated<v1::Event>& all = contents_.index.events();
    std::vector<Event> events;
    auto event = std::ranges::lower_bound(all, ticks.from, {}, &v1::Event::tick);
    for (; event != all.end() && event->tick() <= ticks.to; ++event) {
      events.push_back(FromWire(*event));
    }
    return events;
  }

  absl::Status VisitTopic(std::string_view topic, Tick from, Direction direction,
                          const EventVisitor& visit) override {
    const auto found = topics_.find(topic);
    if (found == topics_.end()) return absl::OkStatus();
    const std::vector<const v1::Event*>& events = found->second;
    if (direction == Direction::kForward) {
      auto next = std::ranges::lower_bound(events, from, {}, &v1::Event::tick);
      while (next != events.end() && visit(FromWire(**next))) ++next;
    } else {
      auto past = std::ranges::upper_bound(events, from, {}, &v1::Event::tick);
      while (past != events.begin() && visit(FromWire(*past[-1]))) --past;
    }
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<RosterEntry>> Roster() override {
    std::vector<RosterEntry> roster;
    for (const v1::Player& entry : contents_.index.roster()) roster.push_back(FromWire(entry));
    std::ranges::stable_sort(roster, {}, &RosterEntry::since);
    return roster;
  }

  absl::StatusOr<std::optional<Tick>> WindowAt(TrackId track, Tick tick) override {
    const auto after = windows_.upper_bound({track, tick});
    return after == windows_.begin() ? std::nullopt : StartOf(std::prev(after), track);
  }

  absl::StatusOr<std::optional<Tick>> WindowAfter(TrackId track, Tick tick) override {
    return StartOf(windows_.upper_bound({track, tick}), track);
  }

  absl::Status ReadWindow(TrackId track, Tick window, const ChunkSelection& selection,
                          std::vector<v1::Run>& runs) override {
    const std::map<uint64_t, uint64_t>& offsets = windows_.at({track, window});
    auto run = offsets.upper_bound(selection.from_number);
    if (run != offsets.begin()) --run;  // The run before may hold the chunk that is wanted.
    std::vector<Chunk> chunks;
    absl::Status status;
    for (; status.ok() && run != offsets.end(); ++run) {
      if (!chunks.empty() && chunks.back().envelope.first_tick > selection.starts_by) break;
      status = ReadRun(*input_, run->second, chunks);
    }
    selection.Pack(chunks, runs);
    return At(fmt::format("{}: the window from tick {}", input_->name(), window), status);
  }

  absl::Status ReadBaseline(TrackId track, WriterId writer, uint64_t number,
                            std::vector<Chunk>& chunks) override {
    uint64_t part = number;
    do {
      if (!ReadAnyCopy({track, writer, part}, chunks)) {
        return DataLoss("{}: baseline {} of track {} is damaged", input_->name(), number, track);
      }
      ++part;
    } while (chunks.back().envelope.parts_after > 0);
    return absl::OkStatus();
  }

 private:
  using ChunkId = std::tuple<TrackId, WriterId, uint64_t>;
  using Windows = std::map<std::pair<TrackId, Tick>, std::map<uint64_t, uint64_t>>;

  // Appends one chunk of a baseline. Returns false if no copy of it is intact.
  bool ReadAnyCopy(const ChunkId& id, std::vector<Chunk>& chunks) const {
    const auto copies = baselines_.find(id);
    if (copies == baselines_.end()) return false;
    for (const uint64_t offset : copies->second) {
      const absl::Status status = ReadRun(*input_, offset, chunks);
      if (status.ok()) return true;
    }
    return false;
  }

  std::optional<Tick> StartOf(Windows::const_iterator window, TrackId track) const {
    if (window == windows_.end() || window->first.first != track) return std::nullopt;
    return window->first.second;
  }

  std::shared_ptr<InputBytes> input_;
  FileContents contents_;  // Its events are in order of tick.
  std::map<std::string, std::vector<const v1::Event*>, std::less<>> topics_;
  Windows windows_;  // The offset of each run, by track and window, and then by its first number.
  std::map<ChunkId, std::vector<uint64_t>> baselines_;  // The offsets of each chunk's copies.
};

class FileStream final : public ResponseStream {
 public:
  FileStream(std::shared_ptr<FileView> view, CursorRequest request)
      : cursor_(std::move(view), std::move(request)) {}

  void Cancel() override { cancelled_ = true; }

 private:
  absl::StatusOr<bool> Receive(v1::ReadResponse& response) override {
    if (cancelled_) return absl::CancelledError("the read was cancelled");
    // A file is never live, so there is no waiting.
    REEL_ASSIGN_OR_RETURN(const Cursor::Progress progress, cursor_.Poll(response));
    return progress == Cursor::Progress::kResponse;
  }

  Cursor cursor_;
  std::atomic<bool> cancelled_ = false;
};

class FileSource final : public Source {
 public:
  explicit FileSource(std::shared_ptr<FileView> view) : view_(std::move(view)) {}

  absl::StatusOr<MatchInfo> Info(const std::string& /*match*/) override { return view_->Info(); }

  absl::StatusOr<std::vector<Event>> Events(const EventQuery& query) override {
    REEL_RETURN_IF_ERROR(CheckIsIndexed(*view_, query.type));
    REEL_ASSIGN_OR_RETURN(std::vector<Event> events, view_->Events());
    std::erase_if(events, [&](const Event& event) { return !Matches(query, event); });
    return events;
  }

  absl::StatusOr<std::vector<RosterEntry>> Roster(const RosterQuery& query) override {
    REEL_ASSIGN_OR_RETURN(const std::shared_ptr<FileView> view, ViewFor(query.audience));
    return view->Roster();
  }

  absl::StatusOr<std::vector<Highlight>> Highlights(const HighlightQuery& query) override {
    REEL_ASSIGN_OR_RETURN(const std::shared_ptr<FileView> view, ViewFor(query.audience));
    REEL_ASSIGN_OR_RETURN(std::optional<std::vector<Highlight>> found,
                          FindHighlights(*view, query));
    return *std::move(found);  // A file is never live, so there is no waiting.
  }

  std::unique_ptr<ChunkStream> Read(const ReadRequest& request) override {
    return std::make_unique<FileStream>(view_, request);
  }

  std::unique_ptr<ChunkStream> KillCam(const KillCamRequest& request) override {
    return std::make_unique<FileStream>(view_, request);
  }

  std::unique_ptr<ChunkStream> Spectate(const SpectateRequest& request) override {
    return std::make_unique<FileStream>(view_, request);
  }

 private:
  absl::StatusOr<std::shared_ptr<FileView>> ViewFor(const std::string& audience) {
    if (audience.empty()) return view_;
    REEL_RETURN_IF_ERROR(CheckAudience(audience));
    return view_->LimitedTo(audience);
  }

  std::shared_ptr<FileView> view_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Source>> OpenInput(std::shared_ptr<InputBytes> input, Scan scan) {
  REEL_ASSIGN_OR_RETURN(FileContents contents, ReadContents(*input, scan));
  return std::make_unique<FileSource>(
      std::make_shared<FileView>(std::move(input), std::move(contents)));
}

absl::StatusOr<std::unique_ptr<Source>> OpenFile(const std::filesystem::path& path) {
  REEL_ASSIGN_OR_RETURN(std::shared_ptr<InputBytes> input, InputBytes::OfFile(path));
  return OpenInput(std::move(input), Scan::kIfDamaged);
}

absl::StatusOr<std::unique_ptr<Source>> OpenBytes(std::string bytes, std::string name) {
  return OpenInput(InputBytes::InMemory(std::move(bytes), std::move(name)), Scan::kIfDamaged);
}

}  // namespace reel
