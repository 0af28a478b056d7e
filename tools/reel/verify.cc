

#include "cli/files/copy_steps.h"
#include "core/base/status.h"
#include "core/codec/clip_reader.h"
#include "core/codec/merger.h"
#include "tools/reel/context.h"
#include "tools/reel/print.h"

namespace reel {
namespace {

absl::Status Verify(const Context& context, const std::string& source) {
  REEL_ASSIGN_OR_RETURN(const OpenedSource opened, context.OpenSource(source, Scan::kAlways));
  std::vector<std::string> damage = opened.info.damage;
  CopyResult decoded;
  if (opened.info.ticks) {
    REEL_ASSIGN_OR_RETURN(const std::unique_ptr<ClipReader> reader,
                          ClipReader::Open(opened.source->Read({.match = opened.match()})));
    Merger merger(reader->header().schema);
    Step step;
    while (true) {
      REEL_ASSIGN_OR_RETURN(const bool more, reader->Next(step));
      if (!more) break;
      REEL_RETURN_IF_ERROR(merger.Apply(step));
      decoded.Count(step);
    }
    damage.insert(damage.end(), reader->damage().begin(), reader->damage().end());
  }

  // A gap that the match itself declares is part of a sound recording.
  const size_t gaps = std::max(decoded.gaps.size(), opened.info.gaps.size());
  if (context.json) {
    PrintJson({{"match", opened.match()},
               {"sound", damage.empty()},
               {"ticks", decoded.frames},
               {"gaps", gaps},
               {"damage", damage}});
  } else {
    fmt::print("{}: {} ticks decode, with {} gap{}\n", damage.empty() ? "Sound" : "Damaged",
               decoded.frames, gaps, gaps == 1 ? "" : "s");
  }
  return ReportDamage(damage);
}

}  // namespace

void AddVerify(Command& program, Context& context) {
  const auto source = std::make_shared<std::string>();
  Command verb = context.AddVerb(program, "verify", "Check every byte, and decode every tick");
  verb.Add("SOURCE", "", *source, kSourceHelp).Required();
  verb.Examples({"reel verify final-3.reel", "reel verify final-3 --json"});
  verb.Run([&context, source] { return Verify(context, *source); });
}

}  // namespace reel
