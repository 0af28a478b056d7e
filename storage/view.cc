// A stored match, as a cursor reads it.
#include "core/match/run.h"
#include "core/match/status.h"
#include "core/match/text.h"
#include "core/match/wire.h"
#include "storage/keys.h"
#include "storage/store.h"

namespace reel {
namespace {

using Direction = Database::Direction;

class StoreView final : public MatchView {
 public:
  StoreView(const Store& store, const Database& database, std::string id, uint64_t serial)
      : store_(store), database_(database), id_(std::move(id)), serial_(serial) {}

  absl::StatusOr<v1::Summary> Summary() override {
    REEL_ASSIGN_OR_RETURN(v1::StoredMatch match, LoadMatch(database_, id_));
    return std::move(*match.mutable_ledger()->mutable_summary());
  }

  absl::StatusOr<std::string> PackedHeader() override {
    return LoadPackedHeader(database_, serial_);
  }

  absl::StatusOr<std::vector<Event>> Events() override {
    std::vector<Event> events;
    v1::ListEventsRequest request;
    request.set_match(id_);
    do {
      REEL_ASSIGN_OR_RETURN(const v1::ListEventsResponse page, store_.ListEvents(request));
      for (const v1::Event& event : page.events()) events.push_back(FromWire(event));
      request.set_page_token(page.next_page_token());
    } while (!request.page_token().empty());
    return events;
  }

  absl::StatusOr<std::vector<RosterEntry>> Roster() override {
    std::vector<RosterEntry> roster;
    bool sound = true;
    const auto add = [&](std::string_view /*key*/, std::string_view value) {
      v1::Player entry;
      sound = ParseQuietly(value, entry);
      roster.push_back(FromWire(entry));
      return sound;
    };
    REEL_RETURN_IF_ERROR(database_.Scan(keys::Roster(serial_), "", Direction::kForward, add));
    if (!sound) return DataLoss("the roster of match {} is damaged", Quoted(id_));
    return roster;
  }

  absl::StatusOr<std::optional<Tick>> WindowAt(TrackId track, Tick tick) override {
    return NearestWindow(track, tick, Direction::kBackward);
  }

  absl::StatusOr<std::optional<Tick>> WindowAfter(TrackId track, Tick tick) override {
    return NearestWindow(track, tick, Direction::kForward);
  }

  absl::Status ReadWindow(TrackId track, Tick window, uint64_t from_number, Tick through,
                          std::vector<Chunk>& chunks) override {
    const std::string prefix =
        keys::Join(keys::Windows(serial_, track), {static_cast<uint64_t>(window)});
    return ReadChunks(prefix, from_number, chunks,
                      [&] { return chunks.back().envelope.first_tick <= through; });
  }

  absl::Status ReadBaseline(TrackId track, WriterId writer, uint64_t number,
                            std::vector<Chunk>& chunks) override {
    return ReadChunks(keys::Baselines(serial_, track, writer), number, chunks,
                      [&] { return chunks.back().envelope.parts_after > 0; });
  }

 private:
  // Looks from just past the chunks of a window that would start on this tick.
  absl::StatusOr<std::optional<Tick>> NearestWindow(TrackId track, Tick tick, Direction direction) {
    std::optional<Tick> window;
    REEL_RETURN_IF_ERROR(database_.Scan(
        keys::Windows(serial_, track), keys::Join("", {static_cast<uint64_t>(tick), UINT64_MAX}),
        direction, [&](std::string_view key, std::string_view /*value*/) {
          window = static_cast<Tick>(keys::Number(key));
          return false;
        }));
    return window;
  }

  absl::Status ReadChunks(const std::string& prefix, uint64_t from_number,
                          std::vector<Chunk>& chunks, auto go_on) {
    absl::Status status;
    v1::Run run;
    const auto read = [&](std::string_view /*key*/, std::string_view value) {
      status = ParseQuietly(value, run) ? UnpackRun(run, chunks) : DataLoss("a chunk is damaged");
      return status.ok() && go_on();
    };
    const absl::Status scanned =
        database_.Scan(prefix, keys::Join("", {from_number}), Direction::kForward, read);
    status.Update(scanned);
    return status.ok() ? status : At("match " + Quoted(id_), status);
  }

  const Store& store_;
  const Database& database_;
  std::string id_;
  uint64_t serial_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<MatchView>> Store::View(const std::string& match) const {
  REEL_ASSIGN_OR_RETURN(const v1::StoredMatch stored, LoadMatch(*database_, match));
  return std::make_unique<StoreView>(*this, *database_, match, stored.serial());
}

}  // namespace reel
