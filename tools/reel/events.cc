#include <algorithm>
#include <optional>

#include "cli/files/files.h"
#include "cli/parallel.h"
#include "cli/sources/match_filters.h"
#include "cli/sources/match_time.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "core/model/audience.h"
#include "tools/reel/context.h"
#include "tools/reel/event_rows.h"
#include "tools/reel/print.h"
#include "tools/reel/table_file.h"

namespace reel {
namespace {

struct EventsFlags {
  std::string source;
  bool all = false;
  MatchFilters filters;
  std::string type;
  std::vector<std::string> with;
  std::string output;
};

// Gathers the rows of any number of matches, and writes or prints them as one table.
class EventTable {
 public:
  EventTable(const Context& context, const EventsFlags& flags, const EventRowsQuery& query)
      : context_(context), flags_(flags), query_(query) {}

  absl::Status Open() {
    std::vector<std::string> columns = {"match", "tick", "type", "actor", "target", "data"};
    text_rows_.push_back({"TIME", "TICK", "TYPE", "ACTOR", "TARGET", "DATA"});
    if (flags_.all) text_rows_[0].insert(text_rows_[0].begin(), "MATCH");
    for (const JoinedField& joined : query_.joined) {
      columns.push_back(joined.column());
      text_rows_[0].push_back(joined.column());
    }
    if (flags_.output.empty()) return absl::OkStatus();
    REEL_ASSIGN_OR_RETURN(file_, TableFile::Create(flags_.output, std::move(columns)));
    return absl::OkStatus();
  }

  absl::Status Add(const MatchInfo& match, EventRows found) {
    ++matches_;
    rows_ += found.rows.size();
    known_fields_.merge(found.known_fields);
    const auto is_private = [](const Track& track) { return track.audience != kEveryone; };
    is_private_ = is_private_ || std::ranges::any_of(match.tracks, is_private);
    for (const std::string& damage : found.damage) {
      damage_.push_back(flags_.all ? fmt::format("match {}: {}", Quoted(match.header.id), damage)
                                   : damage);
    }
    for (Json& row : found.rows) {
      if (file_) REEL_RETURN_IF_ERROR(file_->Write(row));
      if (context_.json) {
        json_.push_back(std::move(row));
      } else if (!file_) {
        text_rows_.push_back(TextOf(match, row));
      }
    }
    return absl::OkStatus();
  }

  absl::Status Finish() {
    for (const JoinedField& joined : query_.joined) {
      if (rows_ == 0 || known_fields_.contains(joined.field)) continue;
      return WrongUsage(
          fmt::format("--with: there is no field {}; \"reel info --fields\" lists a match's",
                      Quoted(joined.field)));
    }
    if (file_) REEL_RETURN_IF_ERROR(file_->Commit(is_private_));
    if (context_.json) {
      PrintJson(json_);
    } else if (!file_) {
      PrintTable(text_rows_);
    } else if (flags_.output != "-") {
      fmt::print("Wrote {} of {} to {}\n", Counted(rows_, "event"), Counted(matches_, "match"),
                 Printable(flags_.output));
    }
    return ReportDamage(damage_);
  }

 private:
  std::vector<std::string> TextOf(const MatchInfo& match, const Json& row) const {
    std::vector<std::string> cells;
    if (flags_.all) cells.push_back(match.header.id);
    cells.push_back(FormatMatchTime(match, row["tick"]));
    for (const char* column : {"tick", "type", "actor", "target"}) {
      cells.push_back(PlainText(row[column]));
    }
    cells.push_back(row["data"].empty() ? "" : PlainText(row["data"]));
    for (const JoinedField& joined : query_.joined) {
      cells.push_back(PlainText(row[joined.column()]));
    }
    return cells;
  }

  const Context& context_;
  const EventsFlags& flags_;
  const EventRowsQuery& query_;
  std::optional<TableFile> file_;
  Json json_ = Json::array();
  std::vector<std::vector<std::string>> text_rows_;
  size_t matches_ = 0;
  size_t rows_ = 0;
  std::set<std::string> known_fields_;
  bool is_private_ = false;  // Some of its rows may be from private tracks.
  std::vector<std::string> damage_;
};

absl::Status AddOneMatch(const Context& context, const EventsFlags& flags,
                         const EventRowsQuery& query, EventTable& table) {
  REEL_ASSIGN_OR_RETURN(const OpenedSource opened, context.OpenSource(flags.source));
  REEL_RETURN_IF_ERROR(CheckIsNotSource(flags.output, opened.file));
  REEL_ASSIGN_OR_RETURN(EventRows found, ReadEventRows(opened, query));
  if (found.rows.empty() && !query.events.player.empty()) {
    REEL_ASSIGN_OR_RETURN(const std::vector<Event> all, opened.source->Events({opened.match()}));
    REEL_RETURN_IF_ERROR(opened.CheckPlayer(query.events.player, all));
  }
  return table.Add(opened.info, std::move(found));
}

absl::Status AddEveryMatch(const Context& context, const EventsFlags& flags,
                           const EventRowsQuery& query, EventTable& table) {
  using Found = std::pair<MatchInfo, EventRows>;
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<Service> service, context.service.Open());
  REEL_ASSIGN_OR_RETURN(const std::vector<MatchInfo> matches, ListAll(*service, flags.filters));
  const auto read = [&](const MatchInfo& listed) -> absl::StatusOr<Found> {
    REEL_ASSIGN_OR_RETURN(MatchInfo info, service->Info(listed.header.id));
    REEL_ASSIGN_OR_RETURN(EventRows rows, ReadEventRows({service, info}, query));
    return Found(std::move(info), std::move(rows));
  };
  const auto add = [&](const MatchInfo& listed, absl::StatusOr<Found> found) {
    if (found.ok()) return table.Add(found->first, std::move(found->second));
    if (absl::IsDataLoss(found.status())) {
      return table.Add(listed, {.damage = {Message(found.status())}});
    }
    // It may have been deleted since it was listed.
    return absl::IsNotFound(found.status()) ? absl::OkStatus() : found.status();
  };
  return ForEachInParallel(matches, "matches read", read, add);
}

absl::Status Events(const Context& context, const EventsFlags& flags) {
  if (flags.all == !flags.source.empty()) return WrongUsage("give a SOURCE, or else --all");
  if (!flags.all && flags.filters.given()) {
    return WrongUsage("the filters that choose matches need --all");
  }
  if (context.json && flags.output == "-") {
    return WrongUsage("--json and -o - cannot share standard output");
  }
  REEL_RETURN_IF_ERROR(flags.filters.Query().status());
  EventRowsQuery query{.events = {.type = flags.type, .player = flags.filters.player},
                       .map = flags.filters.map};
  REEL_ASSIGN_OR_RETURN(query.joined, ParseJoinedFields(flags.with));

  EventTable table(context, flags, query);
  REEL_RETURN_IF_ERROR(table.Open());
  REEL_RETURN_IF_ERROR((flags.all ? AddEveryMatch : AddOneMatch)(context, flags, query, table));
  return table.Finish();
}

}  // namespace

void AddEvents(Command& program, Context& context) {
  const auto flags = std::make_shared<EventsFlags>();
  Command verb =
      context.AddVerb(program, "events", "List the events of a match, or of many, as one table");
  verb.Add("SOURCE", "", flags->source, kSourceHelp);
  verb.Flag("--all", flags->all, "Of every match that passes the filters, in place of a SOURCE");
  verb.Add("--type", "TYPE", flags->type, "Only events of this type, even one that is not indexed");
  verb.Add("--player", "PLAYER", flags->filters.player, "Only events with this actor or target");
  flags->filters.AddTo(verb);
  verb.Add("--with", "WHO:COMPONENT.FIELD,...", flags->with,
           "Add fields of the actor or the target, as they were on the event's tick");
  verb.Add("-o,--output", "OUT", flags->output,
           "A .csv or .jsonl file, or - for JSON Lines on standard output");
  verb.Examples({"reel events final-3 --type kill --player ann",
                 "reel events --all --since 7d --map yard --type kill --with target:body.x,body.y "
                 "-o deaths.csv"});
  verb.Run([&context, flags] { return Events(context, *flags); });
}

}  // namespace reel
