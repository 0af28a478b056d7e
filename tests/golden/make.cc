// reel-golden DIR: writes the golden files. Those in tests/golden/ stand for files that users hold,
// so a new format adds files there and never replaces one.
#include <cstdio>

#include "cli/files/copy_steps.h"
#include "cli/files/files.h"
#include "core/base/status.h"
#include "core/codec/merger.h"
#include "core/codec/trace/trace.h"
#include "reel/embedded.h"
#include "reel/file.h"
#include "tests/support/growing_game.h"
#include "tests/support/levels.h"
#include "tests/support/matches.h"
#include "tests/support/random_match.h"
#include "tests/support/silence.h"
#include "tests/support/skirmish.h"
#include "tests/support/system.h"

namespace reel::test {
namespace {

// Every type, every kind of change, and baselines with every part of a plan.
absl::Status EveryType(const std::string& folder) {
  for (const char* name : {"/v1-every-type.reel", "/v1-every-type.jsonl.zst"}) {
    RandomMatch match(/*seed=*/1, /*steps=*/700);
    REEL_RETURN_IF_ERROR(WriteSteps(match, folder + name).status());
  }
  return absl::OkStatus();
}

// A second state track, a bytes track and a gap. The trace is of the merged frames.
absl::Status Tracks(const std::string& folder) {
  RandomMatch match(/*seed=*/2, /*steps=*/150);
  Recorder recorder(match.header(), NewFileSink(folder + "/v1-tracks.reel"), {.writer = 1});
  REEL_ASSIGN_OR_RETURN(const TrackId red,
                        recorder.AddTrack({.name = "red", .audience = "team:red"}));
  REEL_ASSIGN_OR_RETURN(const TrackId net,
                        recorder.AddTrack({.name = "net", .kind = TrackKind::kBytes}));
  REEL_ASSIGN_OR_RETURN(auto file, OutputFile::Create(folder + "/v1-tracks.jsonl.zst"));
  TraceWriter trace(std::move(file), Compression::kZstd, match.header());
  Merger merger(match.header().schema);
  const Field<int64_t> yaw{*match.header().schema.FindField("aim", "yaw")};

  Tick tick = 0;
  for (Step step; *match.Next(step); ++tick) {
    if (tick == 90) {
      recorder.MarkGap();
      tick = 100;
    }
    step.tick = tick;
    if (tick % 3 == 0) step.on(red).Set(tick % 2 == 0 ? 100 : 200, yaw, tick);
    const std::string data = std::to_string(tick);
    tick % 50 == 0 ? step.on(net).AddCheckpoint(data) : step.on(net).AddPacket(data);
    REEL_RETURN_IF_ERROR(merger.Apply(step));
    REEL_RETURN_IF_ERROR(trace.Write(merger.frame()));
    for (const TrackId track : {kMainTrack, red, net}) recorder.On(track) = step.on(track);
    REEL_RETURN_IF_ERROR(recorder.Commit(tick));
  }
  recorder.End();
  REEL_RETURN_IF_ERROR(recorder.Flush());
  return trace.Commit();
}

// A schema that grows on two tracks, with former names and axes.
absl::Status Grown(const std::string& folder) {
  GrowingGame::Record(NewFileSink(folder + "/v1-grown.reel"), {0, 799});
  REEL_ASSIGN_OR_RETURN(const FileSteps file, OpenFileSteps(folder + "/v1-grown.reel"));
  return WriteSteps(*file.reader, folder + "/v1-grown.jsonl.zst").status();
}

// A match with all that can be said of one, one with a large window, and one that was deleted.
absl::Status FinishedMatches(Service& store) {
  Recorder recorder(duel.Header("done"), store.NewSink());
  duel.Play(recorder, {0, 498}, {Duel::Kill(300)});
  REEL_RETURN_IF_ERROR(recorder.Share({"best", {10, 20}, {"all"}}));
  REEL_RETURN_IF_ERROR(recorder.SetTag("winner", "ann"));
  duel.Play(recorder, {499, 499});
  recorder.End();
  REEL_RETURN_IF_ERROR(recorder.Flush());
  REEL_RETURN_IF_ERROR(store.Pin({"done", TickRange{200, 300}}));
  REEL_RETURN_IF_ERROR(store.Publish({"done"}));
  REEL_RETURN_IF_ERROR(store.Tag({"done", {{"host", "eu-7"}}}));
  const std::string moment = duel.File({30, 40}, {}, "done");
  REEL_RETURN_IF_ERROR(store.Share({"done", moment, std::chrono::days(3650)}).status());
  REEL_RETURN_IF_ERROR(store.RecordErasure({.id = 1, .player_sha256 = std::string(64, 'a')}));
  REEL_RETURN_IF_ERROR(store.AddLevel({"yard", "", FloorAt(0)}).status());
  RecordNoise(store, "noise", /*ticks=*/7);  // Just enough for a large value.
  duel.Record(store.NewSink(), {0, 9}, {}, "deleted");
  return store.Delete({"deleted"});
}

// A store as a crash leaves it, with those in its tables, and only in its journal a level and two
// live matches, one with a kill cam; its backup; and a spool of the whole of the other.
absl::Status Stored(const std::string& folder) {
  const TempDir dir;
  REEL_ASSIGN_OR_RETURN(std::unique_ptr<Service> store, OpenStore(dir / "store"));
  REEL_RETURN_IF_ERROR(FinishedMatches(*store));
  store.reset();
  REEL_ASSIGN_OR_RETURN(store, OpenStore(dir / "store"));
  REEL_RETURN_IF_ERROR(store->AddLevel({"dock", "2", FloorAt(1)}).status());
  Recorder heard(duel.Header(), store->NewSink(), {.writer = 1});
  duel.Play(heard, {0, 299});
  REEL_RETURN_IF_ERROR(heard.Flush());
  const Skirmish skirmish;
  MatchHeader header = skirmish.Header();
  header.id = "lurking";
  Recorder lurking(header, store->NewSink());
  skirmish.Play(lurking, {0, 799});
  REEL_RETURN_IF_ERROR(lurking.Flush());
  skirmish.Play(lurking, {800, 800});  // Its acknowledgement follows those of the kill cam.
  REEL_RETURN_IF_ERROR(lurking.Flush());
  REEL_RETURN_IF_ERROR(store->Backup({folder + "/v6.backup"}));
  std::filesystem::copy(dir / "store", folder + "/v6-store",
                        std::filesystem::copy_options::recursive);

  Recorder unheard(duel.Header(), NewSilentSink(), {.writer = 1});
  duel.Play(unheard, {0, 599});
  unheard.End();
  return unheard.SavePending(folder + "/v1.spool");
}

}  // namespace
}  // namespace reel::test

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  absl::Status status = reel::test::EveryType(argv[1]);
  status.Update(reel::test::Tracks(argv[1]));
  status.Update(reel::test::Grown(argv[1]));
  status.Update(reel::test::Stored(argv[1]));
  if (!status.ok()) std::fprintf(stderr, "%s\n", status.ToString().c_str());
  return status.ok() ? 0 : 1;
}
