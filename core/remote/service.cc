// The one implementation of Service: requests become messages, and pages become the public types.
#include <algorithm>
#include <utility>

#include "core/base/compress.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "core/model/audience.h"
#include "core/model/checks.h"
#include "core/model/levels.h"
#include "core/model/wire.h"
#include "core/port/output_file.h"
#include "core/query/highlights.h"
#include "core/query/kill_cam.h"
#include "core/query/requests.h"
#include "core/remote/replacement_sink.h"
#include "core/remote/routes.h"
#include "core/remote/service_stream.h"
#include "core/remote/spool_import.h"
#include "core/remote/transport.h"
#include "reel/v1/admin.pb.h"
#include "reel/v1/catalog.pb.h"
#include "reel/v1/service.pb.h"

namespace reel {
namespace {

absl::Status CheckMatch(const std::string& match) { return CheckName("the match's id", match); }

absl::Status CheckMatchQuery(const MatchQuery& query) {
  REEL_RETURN_IF_ERROR(CheckLabel("the player", query.player));
  REEL_RETURN_IF_ERROR(CheckLabel("the player", query.mentioning));
  REEL_RETURN_IF_ERROR(CheckLabel("the search", query.search));
  REEL_RETURN_IF_ERROR(CheckLabel("the game", query.game));
  REEL_RETURN_IF_ERROR(CheckLabel("the map", query.map));
  REEL_RETURN_IF_ERROR(CheckLabel("the match's id", query.links_of));
  return ValidateTags(query.tags);
}

// A reeld before 1.7 ignores the filters that it does not know, and would seem to have applied
// them. It is known by its matches' having no `played_ms`.
absl::Status CheckWasFiltered(const MatchQuery& query, const MatchPage& page) {
  const bool has_new_filter = !query.tags.empty() || !query.game.empty() || !query.map.empty() ||
                              query.since_ms || query.until_ms || !query.links_of.empty() ||
                              !query.mentioning.empty();
  if (!has_new_filter || std::ranges::count(page.matches, 0, &MatchInfo::played_ms) == 0) {
    return absl::OkStatus();
  }
  return Unimplemented("this reeld is too old for that filter; upgrade it");
}

class RoutedService final : public Service {
 public:
  RoutedService(std::shared_ptr<Transport> transport, Timeouts timeouts)
      : transport_(std::move(transport)), timeouts_(timeouts) {}

  absl::StatusOr<MatchInfo> Info(const std::string& match) override {
    REEL_RETURN_IF_ERROR(CheckMatch(match));
    v1::GetMatchRequest request;
    request.set_match(match);
    REEL_ASSIGN_OR_RETURN(const auto info, Call<v1::MatchInfo>(routes::kGetMatch, request));
    REEL_ASSIGN_OR_RETURN(MatchHeader header, UnpackHeader(info.packed_header()));
    return FromWire(std::move(header), info.summary());
  }

  absl::StatusOr<std::vector<Event>> Events(const EventQuery& query) override {
    REEL_RETURN_IF_ERROR(CheckMatch(query.match));
    REEL_RETURN_IF_ERROR(CheckLabel("the event type", query.type));
    REEL_RETURN_IF_ERROR(CheckLabel("the player", query.player));
    v1::ListEventsRequest request;
    request.set_match(query.match);
    request.set_type(query.type);
    request.set_player(query.player);
    return CollectPages<Event, v1::ListEventsResponse>(
        routes::kListEvents, request, [](const auto& page) -> auto& { return page.events(); });
  }

  absl::StatusOr<std::vector<RosterEntry>> Roster(const RosterQuery& query) override {
    REEL_RETURN_IF_ERROR(CheckMatch(query.match));
    if (!query.audience.empty()) REEL_RETURN_IF_ERROR(CheckAudience(query.audience));
    v1::ListRosterRequest request;
    request.set_match(query.match);
    request.set_audience(query.audience);
    return CollectPages<RosterEntry, v1::ListRosterResponse>(
        routes::kListRoster, request, [](const auto& page) -> auto& { return page.changes(); });
  }

  absl::StatusOr<std::vector<Highlight>> Highlights(const HighlightQuery& query) override {
    REEL_RETURN_IF_ERROR(CheckMatch(query.match));
    REEL_RETURN_IF_ERROR(Validate(query));
    auto found = CollectPages<Highlight, v1::ListHighlightsResponse>(
        routes::kListHighlights, ToWire(query),
        [](const auto& page) -> auto& { return page.highlights(); }, query.timeout);
    if (!query.through || !absl::IsDeadlineExceeded(found.status())) return found;
    return DeadlineExceeded("time ran out before the match reached the tick that was asked for");
  }

  absl::StatusOr<std::vector<SharedClip>> Clips(const std::string& match) override {
    REEL_RETURN_IF_ERROR(CheckMatch(match));
    v1::ListClipsRequest request;
    request.set_match(match);
    return CollectPages<SharedClip, v1::ListClipsResponse>(
        routes::kListClips, request, [](const auto& page) -> auto& { return page.clips(); });
  }

  absl::StatusOr<MatchPage> List(const MatchQuery& query) override {
    REEL_RETURN_IF_ERROR(CheckMatchQuery(query));
    REEL_ASSIGN_OR_RETURN(const auto response,
                          Call<v1::ListMatchesResponse>(routes::kListMatches, ToWire(query)));
    MatchPage page{.next = response.next_page_token()};
    for (const v1::ListMatchesResponse::Listing& listing : response.matches()) {
      page.matches.push_back(FromWire(FromWire(listing.header()), listing.summary()));
    }
    REEL_RETURN_IF_ERROR(CheckWasFiltered(query, page));
    return page;
  }

  absl::StatusOr<std::vector<MatchChange>> Changes(const ChangeQuery& query) override {
    if (!IsUtf8(query.after)) return InvalidArgument("{} is not a cursor", Quoted(query.after));
    v1::ListChangesRequest request;
    request.set_after(query.after);
    request.set_wait_seconds(std::clamp<int64_t>(query.wait.count(), 0, UINT32_MAX));
    const Duration timeout = std::min<Duration>(timeouts_.call, std::chrono::days(1)) + query.wait;
    REEL_ASSIGN_OR_RETURN(const auto page,
                          Call<v1::ListChangesResponse>(routes::kListChanges, request, timeout));
    std::vector<MatchChange> changes;
    for (const v1::Change& change : page.changes()) changes.push_back(FromWire(change));
    return changes;
  }

  absl::StatusOr<std::string> PlayerToken(const PlayerTokenRequest& options) override {
    REEL_RETURN_IF_ERROR(CheckMatch(options.match));
    REEL_RETURN_IF_ERROR(CheckName("the player", options.player));
    v1::PlayerTokenRequest request;
    request.set_match(options.match);
    request.set_player(options.player);
    request.set_seconds(std::chrono::duration<double>(options.lifetime).count());
    REEL_ASSIGN_OR_RETURN(const auto minted,
                          Call<v1::PlayerToken>(routes::kMintPlayerToken, request));
    return minted.token();
  }

  std::unique_ptr<ChunkStream> Read(const ReadRequest& request) override { return Stream(request); }
  std::unique_ptr<ChunkStream> Spectate(const SpectateRequest& request) override {
    return Stream(request);
  }
  std::unique_ptr<ChunkStream> KillCam(const KillCamRequest& request) override {
    return Stream(request, Validate(request));
  }
  std::unique_ptr<ChunkStream> ReadClip(const ClipRequest& request) override {
    return Stream(request, CheckName("the clip's name", request.name));
  }

  std::unique_ptr<ChunkSink> NewSink() override { return NewRecordSink(transport_->Records()); }

  absl::StatusOr<ImportedSpool> ImportSpool(const std::filesystem::path& path) override {
    constexpr std::chrono::seconds kTimeout(30);
    return SendSpool(path, transport_->Records(), kTimeout);
  }

  std::unique_ptr<Service> WithTokens(TokenSource tokens) override {
    return NewService(transport_->WithTokens(std::move(tokens)), timeouts_);
  }

  absl::Status Pin(const PinRequest& request) override {
    return ChangePins<v1::PinRequest>(routes::kPin, request);
  }
  absl::Status Unpin(const PinRequest& request) override {
    return ChangePins<v1::UnpinRequest>(routes::kUnpin, request);
  }

  absl::Status Publish(const PublishRequest& options) override {
    REEL_RETURN_IF_ERROR(CheckMatch(options.match));
    v1::PublishRequest request;
    request.set_match(options.match);
    request.set_is_public(options.is_public);
    return Call<v1::Done>(routes::kPublish, request).status();
  }

  absl::Status Delete(const DeleteRequest& options) override {
    REEL_RETURN_IF_ERROR(CheckMatch(options.match));
    v1::DeleteRequest request;
    request.set_match(options.match);
    request.set_force(options.force);
    return Call<v1::Done>(routes::kDelete, request).status();
  }

  absl::Status Backup(const BackupRequest& options) override {
    REEL_ASSIGN_OR_RETURN(const std::unique_ptr<OutputFile> file, OutputFile::Create(options.file));
    v1::BackupRequest request;
    if (options.shard) request.set_shard(*options.shard);
    const std::unique_ptr<ClientCall> call =
        transport_->Call(routes::kBackup, request.SerializeAsString(), Deadline::max());
    for (v1::BackupPiece piece;;) {
      REEL_ASSIGN_OR_RETURN(const bool more, call->Receive(piece));
      if (!more) return file->Commit();
      REEL_RETURN_IF_ERROR(file->Write(piece.bytes()));
    }
  }

  absl::Status Tag(const TagRequest& request) override {
    REEL_RETURN_IF_ERROR(CheckMatch(request.match));
    REEL_RETURN_IF_ERROR(ValidateTags(request.set));
    for (const std::string& key : request.remove) REEL_RETURN_IF_ERROR(ValidateTag(key, ""));
    return Call<v1::Done>(routes::kSetTags, ToWire(request)).status();
  }

  absl::StatusOr<Link> Share(const ShareRequest& options) override {
    REEL_RETURN_IF_ERROR(CheckMatch(options.match));
    if (options.clip.size() > kMaxLinkBytes) return LinkTooLarge();
    v1::ShareRequest request;
    request.set_match(options.match);
    request.set_clip(options.clip);
    request.set_seconds(std::chrono::duration<double>(options.lifetime).count());
    REEL_ASSIGN_OR_RETURN(const auto link, Call<v1::Link>(routes::kShare, request));
    return FromWire(link);
  }

  absl::Status Unshare(const std::string& link) override {
    REEL_RETURN_IF_ERROR(CheckName("the link's id", link));
    v1::UnshareRequest request;
    request.set_link(link);
    return Call<v1::Done>(routes::kUnshare, request).status();
  }

  absl::StatusOr<std::unique_ptr<ChunkSink>> Replace(const std::string& match,
                                                     WriterId writer) override {
    REEL_RETURN_IF_ERROR(CheckMatch(match));
    const auto own =
        std::make_shared<RoutedService>(transport_, timeouts_);  // The sink may outlive this.
    return BeginReplacement(match, writer, [own](const v1::ReplaceRequest& request) {
      return own->Call<v1::Done>(routes::kReplace, request).status();
    });
  }

  absl::Status RecordErasure(const Erasure& erasure) override {
    for (const std::string& field : erasure.fields) {
      if (!IsUtf8(field)) return InvalidArgument("field {} is not UTF-8", Quoted(field));
    }
    return Call<v1::Done>(routes::kRecordErasure, ToWire(erasure)).status();
  }

  absl::StatusOr<std::string> ReadLevel(const LevelRequest& options) override {
    REEL_RETURN_IF_ERROR(CheckMatch(options.match));
    v1::ReadLevelRequest request;
    request.set_match(options.match);
    if (options.tick) request.set_tick(*options.tick);
    REEL_ASSIGN_OR_RETURN(const auto level, Call<v1::Level>(routes::kReadLevel, request));
    return Decompress(level.packed_file(), kMaxLevelBytes);
  }

  absl::StatusOr<LevelInfo> AddLevel(const AddLevelRequest& options) override {
    v1::AddLevelRequest request;
    *request.mutable_id() = LevelIdOf(options.map, options.version);
    REEL_RETURN_IF_ERROR(Validate(request.id()));
    if (options.if_stored == AddLevelRequest::IfStored::kKeep) {
      REEL_ASSIGN_OR_RETURN(const std::vector<LevelInfo> stored, ListLevels(&request.id()));
      if (!stored.empty()) return stored.front();
    }
    REEL_ASSIGN_OR_RETURN(*request.mutable_packed_file(), PackLevel(options.glb));
    request.set_replace(options.if_stored == AddLevelRequest::IfStored::kReplace);
    REEL_ASSIGN_OR_RETURN(const auto added, Call<v1::LevelInfo>(routes::kAddLevel, request));
    return FromWire(added);
  }

  absl::StatusOr<std::vector<LevelInfo>> Levels() override { return ListLevels(/*only=*/nullptr); }

  absl::Status RemoveLevel(const std::string& map, const std::string& version) override {
    const v1::LevelId id = LevelIdOf(map, version);
    REEL_RETURN_IF_ERROR(Validate(id));
    return Call<v1::Done>(routes::kRemoveLevel, id).status();
  }

 private:
  absl::StatusOr<std::vector<LevelInfo>> ListLevels(const v1::LevelId* only) {
    v1::ListLevelsRequest request;
    if (only != nullptr) *request.mutable_only() = *only;
    return CollectPages<LevelInfo, v1::ListLevelsResponse>(
        routes::kListLevels, request, [](const auto& page) -> auto& { return page.levels(); });
  }

  template <class Request>
  absl::Status ChangePins(std::string_view route, const PinRequest& options) {
    REEL_RETURN_IF_ERROR(CheckMatch(options.match));
    Request request;
    request.set_match(options.match);
    if (options.ticks) *request.mutable_ticks() = ToWire(*options.ticks);
    return Call<v1::Done>(route, request).status();
  }

  // Unless `refusal` is OK, the stream fails with it.
  std::unique_ptr<ChunkStream> Stream(const auto& request, absl::Status refusal = {}) {
    refusal.Update(CheckMatch(request.match));
    return NewServiceStream(transport_, request, std::move(refusal), timeouts_.outage);
  }

  // Makes a call that has one response.
  template <class Response>
  absl::StatusOr<Response> Call(std::string_view route,
                                const google::protobuf::MessageLite& request,
                                std::optional<Duration> custom_timeout = std::nullopt) {
    const Duration timeout = custom_timeout.value_or(timeouts_.call);
    Response response;
    const absl::StatusOr<bool> answered =
        transport_->Call(route, request.SerializeAsString(), DeadlineIn(timeout))
            ->Receive(response);
    if (absl::IsDeadlineExceeded(answered.status())) {
      return DeadlineExceeded("reeld gave no answer within {:g} s", timeout.count() / 1000.0);
    }
    REEL_RETURN_IF_ERROR(answered.status());
    if (!*answered) return DataLoss("the service ended the call without an answer");
    return response;
  }

  // Follows the page tokens, and returns the items of every page.
  template <class Item, class Page>
  absl::StatusOr<std::vector<Item>> CollectPages(std::string_view route, auto request,
                                                 auto items_of,
                                                 std::optional<Duration> timeout = std::nullopt) {
    std::vector<Item> items;
    do {
      REEL_ASSIGN_OR_RETURN(const Page page, Call<Page>(route, request, timeout));
      for (const auto& item : items_of(page)) items.push_back(FromWire(item));
      request.set_page_token(page.next_page_token());
    } while (!request.page_token().empty());
    return items;
  }

  const std::shared_ptr<Transport> transport_;
  const Timeouts timeouts_;
};

}  // namespace

std::unique_ptr<Service> NewService(std::shared_ptr<Transport> transport, Timeouts timeouts) {
  return std::make_unique<RoutedService>(std::move(transport), timeouts);
}

}  // namespace reel
