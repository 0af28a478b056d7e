// The rules that hold for a call on every front.
#include "services/routes/server_call.h"

#include "core/remote/routes.h"
#include "tests/support/local_node.h"

namespace reel::test {
namespace {

class ServerCalls : public LocalNode {
 protected:
  ServerCalls() { Restart({.drain_seconds = 0}); }

  // Starts a call that follows a live match, and polls it until it has to wait.
  void FollowToTheLiveEdge(ServerCall& call, const Grant& grant) {
    recorder.emplace(duel.Header(), service->NewSink());
    duel.Play(*recorder, {0, 99});
    Must(recorder->Flush());

    v1::SpectateRequest request;
    request.set_match("duel");
    Must(call.Admit(Principal::Trusted(grant)));
    Must(call.Start(routes::kSpectate, request.SerializeAsString()));
    while (!Must(call.Poll()).is_pending()) {
    }
  }

  std::optional<Recorder> recorder;
};

TEST_F(ServerCalls, EndWhenTheirTokensExpire) {
  ServerCall call(*node, [] {});
  FollowToTheLiveEdge(call, {.expires_ms = now_ms + 1000});
  now_ms += 1000;
  EXPECT_THAT(Failure(call.Poll()), HasSubstr("the token has expired"));
}

TEST_F(ServerCalls, ThatWouldWaitEndWhenTheNodeStops) {
  ServerCall call(*node, [] {});
  FollowToTheLiveEdge(call, {});
  node->Drain();
  EXPECT_THAT(Failure(call.Poll()), HasSubstr("the service is stopping"));
}

TEST_F(ServerCalls, ThatWaitOnlyForAnotherNodeMayFinishWhenTheNodeStops) {
  class Unanswered final : public Reply {
   public:
    using Reply::Reply;
    absl::StatusOr<Part> Next() override { return Part(); }
  };
  ServerCall call(*node, [] {});
  ASSERT_OK(call.Admit(Principal::Trusted({})));
  call.Start(std::make_unique<Unanswered>(call.OpenContext({})), ServerCall::OnStop::kFinish);
  node->Drain();
  EXPECT_TRUE(Must(call.Poll()).is_pending());
}

TEST_F(ServerCalls, CountAsOpenUntilTheyEndInAnEmbeddedStoreToo) {
  Recorder whole(duel.Header(), service->NewSink());
  duel.Play(whole, {0, 999});
  whole.End();
  ASSERT_OK(whole.Flush());

  const std::unique_ptr<ChunkStream> stream = service->Read({.match = "duel"});
  Must(stream->Open());
  EXPECT_EQ(node->metrics().calls.Value(), 1);
  ChunksOf(*stream);
  EXPECT_EQ(node->metrics().calls.Value(), 0);
}

}  // namespace
}  // namespace reel::test
