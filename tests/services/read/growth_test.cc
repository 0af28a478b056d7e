// What a request costs must not grow with the match. The measure is the bytes that it reads from
// RocksDB, which unlike its time is the same on every run.
#include "rocksdb/perf_context.h"

#include "core/query/requests.h"
#include "core/remote/routes.h"
#include "services/routes/router.h"
#include "tests/support/local_node.h"

namespace reel::test {
namespace {

class Growth : public LocalNode {
 protected:
  // Its last 400 ticks are the same whatever came before. Bo dies on the first of them, and no
  // more.
  void Record(const std::string& id, int events_a_tick, int players) {
    Recorder recorder(duel.Header(id), service->NewSink());
    Must(recorder.AddTrack({.name = "blue", .audience = "team:blue"}));
    for (int i = 0; i < players; ++i) recorder.Set(100 + i, duel.player, "p" + std::to_string(i));
    duel.Play(recorder, {0, 0});
    for (int i = 0; i < players; ++i) recorder.Remove(100 + i);
    for (Tick tick = 1; tick < 200; ++tick) {
      for (int i = 0; i < events_a_tick; ++i) {
        recorder.Emit(Duel::Kill(tick, i % 2 == 0 ? "bo" : "cy"));
      }
      recorder.Emit({.type = "segment"});
      duel.Play(recorder, {tick, tick});
    }
    duel.Play(recorder, {200, 999}, {Duel::Kill(800)});
    recorder.End();
    Must(recorder.Flush());
  }

  uint64_t BytesRead(const Grant& grant, std::string_view route, const auto& request) {
    rocksdb::SetPerfLevel(rocksdb::PerfLevel::kEnableCount);
    rocksdb::PerfContext& counts = *rocksdb::get_perf_context();
    counts.Reset();
    RequestContext context(*node, grant, [] {});
    const std::unique_ptr<Reply> reply =
        Must(StartRoute(context, route, request.SerializeAsString()));
    size_t sent = 0;
    for (Reply::Part part; !part.last;) {
      part = Must(reply->Poll());
      if (part.message != nullptr) sent += part.message->size();
    }
    // What it sends may differ, since a codec learns from all that it has seen.
    return counts.get_read_bytes + counts.iter_read_bytes - sent;
  }
};

TEST_F(Growth, AKillCamAndAReadCostTheSameInACrowdedMatch) {
  Record("small", 1, 20);
  Record("large", 100, 2000);
  Pass(std::chrono::minutes(1));
  for (const Grant& grant : {Grant{Scope::kAdmin}, Grant{Scope::kSpectate, "", "bo", 30}}) {
    const auto kill_cam = [&](const std::string& match, std::optional<Tick> at) {
      return BytesRead(grant, routes::kKillCam, ToWire(KillCamRequest{match, "bo", at}));
    };
    const auto read = [&](const std::string& match) {
      return BytesRead(grant, routes::kRead, ToWire(ReadRequest{match, 800, 900}));
    };
    ASSERT_GT(read("small"), 0);
    EXPECT_LT(kill_cam("large", std::nullopt), 1.2 * kill_cam("small", std::nullopt));
    EXPECT_LT(kill_cam("large", 700), 1.2 * kill_cam("small", 700));
    EXPECT_LT(read("large"), 1.2 * read("small"));
  }
}

}  // namespace
}  // namespace reel::test
