// A client in a cheat's hands, against a live match and a service with every setting at its
// default.
#include <set>

#include "core/codec/clip_reader.h"
#include "core/model/wire.h"
#include "core/query/requests.h"
#include "core/query/response_stream.h"
#include "core/remote/routes.h"
#include "reel/file.h"
#include "reel/v1/catalog.pb.h"
#include "services/http/api.h"
#include "services/routes/router.h"
#include "tests/support/network.h"
#include "tests/support/raw_call.h"
#include "tests/support/skirmish.h"

namespace reel::test {
namespace {

class HeldResponses final : public ResponseStream {
 public:
  explicit HeldResponses(std::vector<std::string> messages) : messages_(std::move(messages)) {}
  void Cancel() override {}

 private:
  absl::StatusOr<bool> Receive(v1::ReadResponse& response) override {
    return next_ < messages_.size() && response.ParseFromString(messages_[next_++]);
  }

  const std::vector<std::string> messages_;
  size_t next_ = 0;
};

// All that Bo's token can fetch, while the match goes on past the kill cam's end.
class Loot {
 public:
  Loot(int64_t secret, bool show_everything) {
    const Skirmish skirmish{.secret = secret};
    MatchHeader header = skirmish.Header();
    header.kill_cams.show_everything = show_everything;
    Recorder recorder(header, service_.client().NewSink());
    const TrackId plans = Must(recorder.AddTrack({.name = "plans", .audience = "team:red"}));
    const TrackId net = Must(recorder.AddTrack({.name = "net", .kind = TrackKind::kBytes}));
    Must(recorder.SetTag("spawn", std::to_string(secret)));
    for (Tick tick = 0; tick < 1000; ++tick) {
      recorder.On(plans).Set(99, skirmish.points, tick * secret);
      recorder.On(net).AddCheckpoint("the whole world " + std::to_string(secret));
      skirmish.Play(recorder, {tick, tick});
    }
    Must(recorder.Flush());
    token_ = Must(service_.client().PlayerToken({"duel", "bo"}));
    for (const Route& route : Routes()) TryGrpc(route.name);
    for (const HttpRoute& route : HttpRoutes()) TryHttp(route.pattern);
  }

  std::string text;                  // Every answer, as it came.
  std::vector<std::string> content;  // The notes and payload of every chunk.
  std::set<EntityId> entities;  // In anything that decodes, whether or not in the clip's ticks.
  std::set<std::string> event_types;
  std::set<Tick> ticks;
  int baselines = 0;
  int clips = 0;

 private:
  static constexpr Duration kPace{10};  // A token may make 100 requests a second.

  void TryGrpc(std::string_view route) {
    if (route == routes::kReadClip) return;  // None has been shared, so it would wait for ever.
    // Every request has the match as its first field, and these make sense of the rest in some way.
    v1::GetMatchRequest only_match;
    only_match.set_match("duel");
    std::vector<std::string> requests = {"", only_match.SerializeAsString()};
    for (const std::string victim : {"bo", "ann", "lurker-1"}) {
      for (const KillCamRequest& asked :
           std::vector<KillCamRequest>{{"duel", victim},
                                       {"duel", victim, 0, false, 60, 60},
                                       {.match = "duel", .victim = victim, .prefer_cut = true}}) {
        requests.push_back(ToWire(asked).SerializeAsString());
      }
    }
    for (const std::string& request : requests) {
      service_.Pass(kPace);
      const RawReply reply = CallRaw(service_.address(), route, request, token_);
      text += std::string(reply.status.message());
      for (const std::string& message : reply.messages) text += message;
      if (route == routes::kKillCam && reply.status.ok()) {
        Decode([&] { return std::make_unique<HeldResponses>(reply.messages); });
      }
      if (route != routes::kKillCam && route != routes::kListClips) {
        EXPECT_THAT(reply.messages, IsEmpty()) << route;
      }
    }
  }

  void TryHttp(std::string_view pattern) {
    if (pattern.find("clips/*") != std::string_view::npos) return;  // Likewise.
    std::string path = "/" + std::string(pattern);
    for (const char* segment : {"duel", "600"}) {
      if (const size_t star = path.find('*'); star != std::string::npos) {
        path.replace(star, 1, segment);
      }
    }
    for (const std::string prefix : {"", "/public"}) {
      for (const char* query :
           {"", "?from=0", "?victim=bo", "?victim=ann", "?victim=bo&audience=server",
            "?victim=bo&audience=player:ann", "?victim=bo&seconds_before=60&seconds_after=60"}) {
        service_.Pass(kPace);
        const HttpReply reply =
            Get(service_.http(), prefix + path + query, "Authorization: Bearer " + token_ + "\r\n");
        text += reply.body;
        if (reply.status != 200) continue;
        if (path.ends_with(".reel")) {
          Decode([&] { return Must(OpenBytes(reply.body, path))->Read({}); });
        } else if (path.ends_with("killcam")) {
          Decode([&] { return std::make_unique<HeldResponses>(MessagesIn(reply.body)); });
        } else {
          EXPECT_EQ(reply.body, "[]") << path << query;
        }
      }
    }
  }

  void Decode(const std::function<std::unique_ptr<ChunkStream>()>& open) {
    ++clips;
    const std::unique_ptr<ChunkStream> stream = open();
    Must(stream->Open());
    for (const Chunk& chunk : ChunksOf(*stream)) {
      content.push_back(chunk.envelope.notes + chunk.payload);
      baselines += chunk.envelope.is_baseline ? 1 : 0;
      ticks.insert({chunk.envelope.first_tick, chunk.envelope.last_tick});
    }
    const std::unique_ptr<ClipReader> reader = Must(ClipReader::Open(open()));
    reader->IncludeRunUp();
    for (const Frame& frame : Frames(*reader)) {
      for (const EntityId id : IdsIn(frame)) entities.insert(id);
      for (const Event& event : frame.events()) event_types.insert(event.type);
    }
  }

  TestService service_{TestService::kWithTokens};
  std::string token_;
};

TEST(ACheat, FindsNothingOfAHiddenEnemyOnAnyRoute) {
  const Loot loot(/*secret=*/1, /*show_everything=*/false);
  EXPECT_GE(loot.clips, 8);
  EXPECT_THAT(loot.entities, ElementsAre(Duel::kAnn, Duel::kBo, Skirmish::kAlly, Skirmish::kScore,
                                         Skirmish::kRocket));
  EXPECT_THAT(loot.event_types, ElementsAre("jump", "kill"));
  EXPECT_EQ(*loot.ticks.begin(), Skirmish::kDeath - 160);
  EXPECT_EQ(*loot.ticks.rbegin(), Skirmish::kDeath + 40);
  EXPECT_EQ(loot.baselines, 0);
  EXPECT_THAT(loot.text, testing::Not(HasSubstr("lurker")));
  // What does not decode to anything cannot hold anything either.
  EXPECT_EQ(loot.content, Loot(/*secret=*/2, /*show_everything=*/false).content);
}

TEST(ACheat, WouldFindThemInAMatchThatShowsEverything) {
  const Loot loot(/*secret=*/1, /*show_everything=*/true);
  EXPECT_THAT(loot.entities, testing::Contains(Skirmish::kLurker));
  EXPECT_GT(loot.baselines, 0);
  EXPECT_NE(loot.content, Loot(/*secret=*/2, /*show_everything=*/true).content);
}

}  // namespace
}  // namespace reel::test
