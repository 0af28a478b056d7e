#include "cli/sources/opened_source.h"

#include <algorithm>
#include <filesystem>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"

#include "core/query/kill_cam.h"
#include "core/model/segments.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "cli/files/files.h"
#include "cli/sources/match_time.h"

namespace reel {
namespace {

std::string NameOfSegment(const Event& start) { return LabelIn(start, "name"); }

// The tick before the next starts, unless it has events of its own on that tick.
Tick LastTickBefore(const Event& next, std::span<const Event> events) {
  const auto first = std::ranges::lower_bound(events, next.tick, {}, &Event::tick);
  return first->type == kSegment ? next.tick - 1 : next.tick;
}

// By its name, or else by its number as "#2".
absl::StatusOr<ReadRequest> FindSegment(const OpenedSource& opened, const std::string& wanted) {
  constexpr size_t kListed = 16;
  REEL_ASSIGN_OR_RETURN(const std::vector<Event> events, opened.source->Events({opened.match()}));
  std::vector<Event> starts = events;
  std::erase_if(starts, [](const Event& event) { return event.type != kSegment; });
  std::vector<size_t> found;
  std::vector<std::string> all;
  std::vector<std::string> numbers;
  for (size_t i = 0; i < starts.size(); ++i) {
    const std::string number = fmt::format("#{}", i + 1);
    if (i <= kListed)
      all.push_back(i < kListed ? number + " " + Quoted(NameOfSegment(starts[i])) : "and more");
    if (wanted != number && wanted != NameOfSegment(starts[i])) continue;
    found.push_back(i);
    numbers.push_back(number);
  }
  if (found.empty()) {
    return NotFound("match {} has no segment {}; it has {}", Quoted(opened.match()), Quoted(wanted),
                    all.empty() ? "none" : absl::StrJoin(all, ", "));
  }
  if (found.size() > 1)
    return WrongUsage(fmt::format("several segments are named {}; give one of {}", Quoted(wanted),
                                  absl::StrJoin(numbers, ", ")));
  ReadRequest request{.match = opened.match(), .from = starts[found[0]].tick};
  if (found[0] + 1 < starts.size())
    request.to = std::max(*request.from, LastTickBefore(starts[found[0] + 1], events));
  return request;
}

absl::StatusOr<OpenedSource> Describe(absl::StatusOr<std::shared_ptr<Source>> source,
                                      const std::string& name) {
  REEL_RETURN_IF_ERROR(source.status());
  REEL_ASSIGN_OR_RETURN(MatchInfo info, (*source)->Info(name));
  return OpenedSource{*std::move(source), std::move(info)};
}

// A caller who may not browse a match may still have its clips.
bool MayBeThere(const absl::StatusOr<OpenedSource>& match) {
  return match.ok() || absl::IsPermissionDenied(match.status());
}

}  // namespace

absl::StatusOr<OpenedSource> OpenedSource::Open(const ServiceOptions& service,
                                                const std::string& name, Scan scan) {
  const bool named_like_a_file = FormatOf(name).ok();
  if (std::error_code ignored;
      !std::filesystem::exists(name, ignored) || std::filesystem::is_directory(name, ignored)) {
    absl::StatusOr<OpenedSource> match = Describe(service.Open(), name);
    if (MayBeThere(match) || !named_like_a_file) return match;
    // A match's id may look like a file's name, but a mistyped path is the likelier story.
    return NotFound("cannot read {}: there is no such file", name);
  }

  absl::StatusOr<OpenedSource> file = Describe(OpenFileSource(name, scan), name);
  if (file.ok()) file->file = name;
  if (file.ok() || named_like_a_file || !service.named()) return file;
  // A program or a note that happens to have a match's name does not hide the match.
  absl::StatusOr<OpenedSource> match = Describe(service.Open(), name);
  if (!MayBeThere(match)) return file;
  Warn(fmt::format("{}; taking the match of that name", std::string(file.status().message())));
  return match;
}

absl::StatusOr<OpenedSource> OpenedSource::OpenForClips(const ServiceOptions& service,
                                                        const std::string& name) {
  absl::StatusOr<OpenedSource> opened = Open(service, name);
  if (!absl::IsPermissionDenied(opened.status())) return opened;
  REEL_ASSIGN_OR_RETURN(std::shared_ptr<Source> source, service.Open());
  return OpenedSource{std::move(source), {.header = {.id = name}}, /*clips_alone=*/true};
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
    if (touches && std::ranges::count(met, Lost(gap)) == 0) met.push_back(Lost(gap));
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
  if (!segment.empty() && !(from + to).empty())
    return WrongUsage("give --segment, or --from and --to, not both");
  REEL_RETURN_IF_ERROR(Time::Parse("--from", from).status());
  return Time::Parse("--to", to).status();
}

absl::StatusOr<ReadRequest> RangeOptions::In(const OpenedSource& opened) const {
  if (!segment.empty()) return FindSegment(opened, segment);
  REEL_ASSIGN_OR_RETURN(const std::optional<Time> first, Time::Parse("--from", from));
  REEL_ASSIGN_OR_RETURN(const std::optional<Time> last, Time::Parse("--to", to));
  ReadRequest request{.match = opened.match()};
  if (first) request.from = first->TickFrom(opened.info);
  if (last) request.to = last->TickTo(opened.info);
  if (first && last && request.from > request.to)
    return WrongUsage(fmt::format("there is no tick from {} to {}", from, to));
  return request;
}

std::string Lost(TickRange gap) {
  return fmt::format("ticks {} to {} were lost", gap.from, gap.to);
}

absl::Status ReportDamage(const std::vector<std::string>& damage) {
  for (const std::string& line : damage) Warn(line);
  return damage.empty() ? absl::OkStatus() : DoneWithDamage();
}

}  // namespace reel
