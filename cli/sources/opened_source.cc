#include "cli/sources/opened_source.h"

#include <algorithm>
#include <filesystem>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"

#include "cli/files/files.h"
#include "cli/sources/match_time.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "core/model/segments.h"
#include "core/query/kill_cam.h"

namespace reel {
namespace {

std::string NameOfSegment(const Event& start) { return LabelIn(start, "name"); }

// A segment ends on the tick before the next one starts. But if other events come first on that
// starting tick, they belong to the old segment, which then includes the tick.
Tick LastTickBefore(const Event& next, std::span<const Event> events) {
  const auto first = std::ranges::lower_bound(events, next.tick, {}, &Event::tick);
  return first->type == kSegment ? next.tick - 1 : next.tick;
}

// For an error message.
std::string ListSegments(const std::vector<Event>& starts) {
  constexpr size_t kMaxListed = 16;
  if (starts.empty()) return "none";
  std::vector<std::string> items;
  for (size_t i = 0; i < std::min(starts.size(), kMaxListed); ++i) {
    items.push_back(fmt::format("#{} {}", i + 1, Quoted(NameOfSegment(starts[i]))));
  }
  if (starts.size() > kMaxListed) items.emplace_back("and more");
  return absl::StrJoin(items, ", ");
}

// `wanted` is the segment's name, or its number, as in "#2".
absl::StatusOr<ReadRequest> FindSegment(const OpenedSource& opened, const std::string& wanted) {
  REEL_ASSIGN_OR_RETURN(const std::vector<Event> events, opened.source->Events({opened.match()}));
  std::vector<Event> starts = events;
  std::erase_if(starts, [](const Event& event) { return event.type != kSegment; });
  std::vector<size_t> found;
  std::vector<std::string> numbers;
  for (size_t i = 0; i < starts.size(); ++i) {
    const std::string number = fmt::format("#{}", i + 1);
    if (wanted != number && wanted != NameOfSegment(starts[i])) continue;
    found.push_back(i);
    numbers.push_back(number);
  }
  if (found.empty()) {
    return NotFound("match {} has no segment {}; it has {}", Quoted(opened.match()), Quoted(wanted),
                    ListSegments(starts));
  }
  if (found.size() > 1) {
    return WrongUsage(fmt::format("several segments are named {}; give one of {}", Quoted(wanted),
                                  absl::StrJoin(numbers, ", ")));
  }
  ReadRequest request{.match = opened.match(), .from = starts[found[0]].tick};
  if (found[0] + 1 < starts.size()) {
    request.to = std::max(*request.from, LastTickBefore(starts[found[0] + 1], events));
  }
  return request;
}

absl::StatusOr<OpenedSource> WithMatchInfo(absl::StatusOr<std::shared_ptr<Source>> source,
                                           const std::string& name) {
  REEL_RETURN_IF_ERROR(source.status());
  REEL_ASSIGN_OR_RETURN(MatchInfo info, (*source)->Info(name));
  return OpenedSource{*std::move(source), std::move(info)};
}

// A caller who may not browse a match may still have its clips.
bool MayExist(const absl::StatusOr<OpenedSource>& match) {
  return match.ok() || absl::IsPermissionDenied(match.status());
}

}  // namespace

absl::StatusOr<OpenedSource> OpenedSource::Open(const ServiceOptions& service,
                                                const std::string& name, Scan scan) {
  const bool named_like_a_file = FormatOf(name).ok();
  std::error_code ignored;
  const bool is_file =
      std::filesystem::exists(name, ignored) && !std::filesystem::is_directory(name, ignored);
  if (!is_file) {
    absl::StatusOr<OpenedSource> match = WithMatchInfo(service.Open(), name);
    if (MayExist(match) || !named_like_a_file) return match;
    // A match's id may look like a file's name, but a mistyped path is more likely.
    return NotFound("cannot read {}: there is no such file", name);
  }

  absl::StatusOr<OpenedSource> file = WithMatchInfo(OpenFileSource(name, scan), name);
  if (file.ok()) file->file = name;
  if (file.ok() || named_like_a_file || !service.named()) return file;
  // A program or a note that happens to have a match's name does not hide the match.
  absl::StatusOr<OpenedSource> match = WithMatchInfo(service.Open(), name);
  if (!MayExist(match)) return file;
  Warn(fmt::format("{}; taking the match of that name", std::string(file.status().message())));
  return match;
}

absl::StatusOr<OpenedSource> OpenedSource::OpenForClips(const ServiceOptions& service,
                                                        const std::string& name) {
  absl::StatusOr<OpenedSource> opened = Open(service, name);
  if (!absl::IsPermissionDenied(opened.status())) return opened;
  REEL_ASSIGN_OR_RETURN(std::shared_ptr<Source> source, service.Open());
  return OpenedSource{std::move(source), {.header = {.id = name}}, /*clips_only=*/true};
}

std::string OpenedSource::Tag(const std::string& key) const {
  const auto found = info.header.tags.find(key);
  return found != info.header.tags.end() ? found->second : "";
}

absl::Status OpenedSource::CheckPlayer(std::string_view player,
                                       std::span<const Event> events) const {
  return reel::CheckPlayer(match(), info.players, events, player);
}

std::vector<std::string> OpenedSource::DamageIn(TickRange ticks,
                                                std::vector<std::string> met) const {
  met.insert(met.begin(), info.damage.begin(), info.damage.end());
  // Not every gap is met in the reading: one at either end of the clip shows only in the index.
  for (const TickRange gap : info.gaps) {
    const bool touches = gap.to >= ticks.from && gap.from <= ticks.to;
    if (touches && std::ranges::count(met, DescribeGap(gap)) == 0) met.push_back(DescribeGap(gap));
  }
  return met;
}

void RangeOptions::AddTo(Command& command) {
  command.Add("--from", "TIME", from, "The first moment: 90s, 1:30, or 5400t for a tick");
  command.Add("--to", "TIME", to, "The last moment, which is included");
  command.Add("--segment", "NAME", segment,
              "One round or map, by its name, or by its number as '#2'");
}

absl::Status RangeOptions::Check() const {
  if (!segment.empty() && !(from + to).empty()) {
    return WrongUsage("give --segment, or --from and --to, not both");
  }
  REEL_RETURN_IF_ERROR(MatchTime::Parse("--from", from).status());
  return MatchTime::Parse("--to", to).status();
}

absl::StatusOr<ReadRequest> RangeOptions::In(const OpenedSource& opened) const {
  if (!segment.empty()) return FindSegment(opened, segment);
  REEL_ASSIGN_OR_RETURN(const std::optional<MatchTime> first, MatchTime::Parse("--from", from));
  REEL_ASSIGN_OR_RETURN(const std::optional<MatchTime> last, MatchTime::Parse("--to", to));
  ReadRequest request{.match = opened.match()};
  if (first) request.from = first->TickFrom(opened.info);
  if (last) request.to = last->TickTo(opened.info);
  if (first && last && request.from > request.to) {
    return WrongUsage(fmt::format("there is no tick from {} to {}", from, to));
  }
  return request;
}

std::string DescribeGap(TickRange gap) {
  return fmt::format("ticks {} to {} were lost", gap.from, gap.to);
}

absl::Status ReportDamage(const std::vector<std::string>& damage) {
  for (const std::string& line : damage) Warn(line);
  return damage.empty() ? absl::OkStatus() : DoneWithDamage();
}

}  // namespace reel
