#include "services/routes/links.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/model/audience.h"
#include "core/model/checks.h"
#include "core/model/ledger.h"
#include "core/model/run.h"
#include "core/model/track_filter.h"
#include "core/model/wire.h"
#include "reel/file.h"
#include "reel/limits.h"
#include "services/access/key.h"
#include "services/routes/change_reply.h"

namespace reel {
namespace {

constexpr double kUsualLinkSeconds = 30 * 86'400;
constexpr size_t kLinkIdBytes = 18;

struct SharedMoment {
  Clip clip;
  std::vector<Chunk> chunks;
};

// Reads the public state tracks of a .reel file. A bytes track is left out, since it would start at
// its last checkpoint, before the moment does.
absl::StatusOr<SharedMoment> ReadMoment(const std::string& bytes) {
  if (bytes.size() > kMaxLinkBytes) return LinkTooLarge();
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Source> file, OpenBytes(bytes, "the clip"));
  REEL_ASSIGN_OR_RETURN(const MatchInfo info, file->Info(""));
  if (!info.damage.empty()) return InvalidArgument("{}", info.damage.front());
  const std::unique_ptr<ChunkStream> stream = file->Read({});
  SharedMoment moment;
  REEL_ASSIGN_OR_RETURN(moment.clip, stream->Open());
  TrackFilter filter([](const Track& track) {
    return track.kind == TrackKind::kState && track.audience == kEveryone;
  });
  size_t size = 0;
  while (true) {
    REEL_ASSIGN_OR_RETURN(std::optional<Delivery> delivery, stream->Next());
    if (!delivery) return moment;
    if (!delivery->damage.empty()) return InvalidArgument("{}", delivery->damage.front());
    for (Chunk& chunk : filter.Filter(std::move(delivery->chunks))) {
      size += chunk.payload.size() + chunk.envelope.notes.size();
      if (size > kMaxLinkBytes) return LinkTooLarge();
      chunk.envelope.received_ms = 0;
      moment.chunks.push_back(std::move(chunk));
    }
  }
}

// The link's records are one commit, and none of them must be refused once the first has been
// taken.
absl::Status CheckStoreWouldTake(const std::vector<Chunk>& chunks) {
  if (chunks.empty()) return InvalidArgument("the clip has no ticks");
  v1::Ledger ledger = NewLedger();
  for (const Chunk& chunk : chunks) {
    if (chunk.envelope.writer != chunks.front().envelope.writer) {
      return InvalidArgument("the clip is from several recorders; cut it with \"reel export\"");
    }
    const absl::Status added = AddToLedger(ledger, chunk).status();
    if (!added.ok()) return InvalidArgument("the clip cannot be stored: {}", Message(added));
  }
  return absl::OkStatus();
}

internal::Commit RecordsOfLink(const v1::Link& link, SharedMoment moment) {
  internal::Commit commit;
  const auto add_record = [&]() -> internal::Record& {
    internal::Record& record = *commit.add_records();
    record.set_match(link.id());
    record.set_writer(moment.chunks.front().envelope.writer);
    record.set_late(true);  // So that it is never live.
    return record;
  };
  MatchHeader& header = moment.clip.header;
  header.id = link.id();
  header.origin.clear();
  header.least_delay_seconds = 0;
  // A copy of the match's tags would stay public after they had been made private. Reel's own say
  // whom the camera follows.
  std::erase_if(header.tags, [](const auto& tag) { return !tag.first.starts_with("reel."); });
  internal::Record::ClaimLink& claim = *add_record().mutable_claim_link();
  *claim.mutable_link() = link;
  claim.mutable_claim()->set_packed_header(PackHeader(header));
  claim.mutable_claim()->set_first_tick(moment.clip.ticks.from);
  for (v1::Run& run : RunsOf(moment.chunks)) *add_record().mutable_chunks() = std::move(run);
  add_record().mutable_end();
  return commit;
}

absl::Status CheckCanBeShared(RequestContext& context, const std::string& id) {
  REEL_ASSIGN_OR_RETURN(const auto match, context.OpenMatch({Permission::kAdminister, id}));
  REEL_ASSIGN_OR_RETURN(const v1::Summary summary, match->Summary());
  if (summary.has_link()) return FailedPrecondition("{} is itself a link", Quoted(id));
  if (summary.state() != v1::Summary::STATE_LIVE) return absl::OkStatus();
  return FailedPrecondition(
      "match {} is still being played, and a link would show it with no delay; share it afterwards",
      Quoted(id));
}

}  // namespace

absl::StatusOr<std::unique_ptr<Reply>> Share(RequestContext& context,
                                             const v1::ShareRequest& request) {
  REEL_RETURN_IF_ERROR(CheckCanBeShared(context, request.match()));
  const double seconds = request.has_seconds() ? request.seconds() : kUsualLinkSeconds;
  if (!(seconds > 0 && seconds <= kMaxLinkSeconds)) {
    return InvalidArgument("a link lasts for up to {} days, not {} s", kMaxLinkSeconds / 86'400,
                           seconds);
  }
  absl::StatusOr<SharedMoment> moment = ReadMoment(request.clip());
  if (!moment.ok()) return InvalidArgument("{}", Message(moment.status()));
  if (moment->clip.header.id != request.match()) {
    return InvalidArgument("the clip is of match {}", Quoted(moment->clip.header.id));
  }
  REEL_RETURN_IF_ERROR(CheckStoreWouldTake(moment->chunks));

  v1::Link link;
  link.set_id("link-" + RandomText(kLinkIdBytes));
  link.set_match(request.match());
  link.set_expires_ms(context.node().wall_ms() + std::llround(1000 * seconds));
  const TickRange ticks = moment->clip.ticks;
  std::vector<AdminChange> changes;
  changes.push_back(
      {{"share", request.match(), fmt::format("ticks {} to {}", ticks.from, ticks.to)},
       RecordsOfLink(link, *std::move(moment))});
  link.set_url(context.node().UrlOfLink(link.id()));
  return ChangeReply::Submit(context, std::move(changes), link);
}

absl::StatusOr<std::unique_ptr<Reply>> Unshare(RequestContext& context,
                                               const v1::UnshareRequest& request) {
  return ChangeReply::Submit(context, {Withdrawal(request.link(), context.grant().match)});
}

AdminChange Withdrawal(const std::string& link, const std::string& match) {
  AdminChange change{{"unshare", match, link}};
  internal::Record& record = *change.records.add_records();
  record.set_match(link);
  record.mutable_withdraw()->set_match(match);
  return change;
}

}  // namespace reel
