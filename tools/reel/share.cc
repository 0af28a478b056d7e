// `reel share`, `reel links` and `reel unshare`.
#include "cli/files/audience_reader.h"
#include "cli/files/copy_steps.h"
#include "cli/sources/match_filters.h"
#include "cli/sources/match_time.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "core/codec/clip_reader.h"
#include "core/file/file_sink.h"
#include "core/model/audience.h"
#include "reel/limits.h"
#include "services/config/time_text.h"
#include "tools/reel/context.h"
#include "tools/reel/print.h"

namespace reel {
namespace {

struct ShareFlags {
  std::string match;
  RangeOptions range;
  std::string ttl = "30d";
  std::string follow;
};

struct EncodedMoment {
  std::string file;
  TickRange ticks;
  std::vector<std::string> damage;
};

// A stored window starts before the range and ends after it, so the range is encoded afresh.
absl::StatusOr<EncodedMoment> EncodeMoment(const OpenedSource& opened, const ShareFlags& flags) {
  REEL_ASSIGN_OR_RETURN(const ReadRequest request, flags.range.In(opened));
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<ClipReader> reader,
                        ClipReader::Open(opened.source->Read(request)));
  AudienceReader shown(*reader, std::string(kEveryone));
  shown.DropPackets();
  MatchHeader header = shown.header();
  if (!flags.follow.empty()) header.tags[kSubjectTag] = flags.follow;

  EncodedMoment moment;
  REEL_ASSIGN_OR_RETURN(const CopyResult copied,
                        RecordSteps(shown, header, NewMemorySink(moment.file)));
  moment.ticks = copied.ticks;
  moment.damage = opened.DamageIn(reader->clip().ticks, reader->damage());
  return moment;
}

absl::Status ShareMoment(const Context& context, const ShareFlags& flags) {
  const bool has_both_ends = !flags.range.from.empty() && !flags.range.to.empty();
  if (!has_both_ends && flags.range.segment.empty()) {
    return WrongUsage("say which moment, with --from and --to or with --segment");
  }
  REEL_RETURN_IF_ERROR(flags.range.Check());
  REEL_ASSIGN_OR_RETURN(const double seconds, ParseLength("--ttl", flags.ttl));
  if (seconds == 0 || seconds > kMaxLinkSeconds) {
    return WrongUsage(
        fmt::format("--ttl must be more than nothing, and at most {}d", kMaxLinkSeconds / 86'400));
  }
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<Service> service, context.service.Open());
  REEL_ASSIGN_OR_RETURN(MatchInfo info, service->Info(flags.match));
  const OpenedSource opened{service, std::move(info)};
  if (!flags.follow.empty()) REEL_RETURN_IF_ERROR(opened.CheckPlayer(flags.follow));

  REEL_ASSIGN_OR_RETURN(const EncodedMoment moment, EncodeMoment(opened, flags));
  const auto lifetime = std::chrono::ceil<Duration>(std::chrono::duration<double>(seconds));
  REEL_ASSIGN_OR_RETURN(const Link link, service->Share({flags.match, moment.file, lifetime}));
  if (context.json) {
    PrintJson(LinkToJson({.ticks = moment.ticks, .link = link}));
  } else {
    fmt::print("{}\n", Printable(link.url));
  }
  return ReportDamage(moment.damage);
}

absl::Status ListLinks(const Context& context, const std::string& match) {
  if (match.empty()) return WrongUsage("the match's id is empty");
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Service> service, context.service.Open());
  REEL_ASSIGN_OR_RETURN(const std::vector<MatchInfo> links,
                        ListAll(*service, MatchQuery{.links_of = match}));
  Json json = Json::array();
  std::vector<std::vector<std::string>> rows = {{"TICKS", "EXPIRES (UTC)", "URL"}};
  for (const MatchInfo& listed : links) {
    const Link link = listed.link.value_or(Link());
    const TickRange ticks = listed.ticks.value_or(TickRange());
    json.push_back(LinkToJson(listed));
    rows.push_back(
        {fmt::format("{} to {}", ticks.from, ticks.to), FormatWhen(link.expires_ms), link.url});
  }
  if (context.json) {
    PrintJson(json);
  } else if (links.empty()) {
    Warn("there are no links to match " + Quoted(match));
  } else {
    PrintTable(rows);
  }
  return absl::OkStatus();
}

// `link` is its id, or an address that has it.
absl::Status WithdrawSharedLink(const Context& context, const std::string& link) {
  constexpr std::string_view kParameter = "link=";
  const size_t parameter = link.find(kParameter);
  std::string id =
      parameter == std::string::npos ? link : link.substr(parameter + kParameter.size());
  id = id.substr(0, id.find('&'));
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Service> service, context.service.Open());
  const absl::Status withdrawn = service->Unshare(id);
  if (absl::IsNotFound(withdrawn)) {
    return NotFound("there is no link {}; it may have expired", Quoted(id));
  }
  REEL_RETURN_IF_ERROR(withdrawn);
  if (context.json) {
    PrintJson({{"link", id}});
  } else {
    fmt::print("Withdrew link {}\n", Quoted(id));
  }
  return absl::OkStatus();
}

}  // namespace

void AddLinks(Command& program, Context& context) {
  const auto flags = std::make_shared<ShareFlags>();
  Command share = context.AddVerb(
      program, "share", "Print a link that plays one moment in the viewer, with no token");
  share.Add("MATCH", "", flags->match, "The match's id").Required();
  flags->range.AddTo(share);
  share.Add("--ttl", "LENGTH", flags->ttl, "How long the link works");
  share.Add("--follow", "PLAYER", flags->follow, "The player whom the viewer follows");
  share.Examples({"reel share final-3 --from 1:30 --to 1:42 --follow ann --ttl 7d"});
  share.Run([&context, flags] { return ShareMoment(context, *flags); });

  Command links = context.AddVerb(program, "links", "List the links that were made from a match");
  links.Add("MATCH", "", flags->match, "The match's id, even if it has expired").Required();
  links.Examples({"reel links final-3"});
  links.Run([&context, flags] { return ListLinks(context, flags->match); });

  const auto link = std::make_shared<std::string>();
  Command unshare = context.AddVerb(program, "unshare", "Withdraw a link");
  unshare.Add("LINK", "", *link, "Its address, or its id").Required();
  unshare.Examples({"reel unshare link-Zm9yIGV4YW1wbGUgb25seSEh"});
  unshare.Run([&context, link] { return WithdrawSharedLink(context, *link); });
}

}  // namespace reel
