// Asks several shards one question each, wherever they are held.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string_view>

#include "core/base/status.h"
#include "core/model/wire.h"
#include "services/node/reply.h"
#include "services/read/cluster_forwarding.h"

namespace reel {

// `kAnswer` answers for a shard that is read on this node. Another node serves it as `kRoute`.
template <class Answer, const std::string_view& kRoute, auto kAnswer>
class ShardAnswers {
 public:
  absl::Status Ask(RequestContext& context, uint32_t shard, const auto& request) {
    if (context.ReadsLocally(shard)) {
      REEL_ASSIGN_OR_RETURN(answers_[shard], kAnswer(context, shard, request));
    } else {
      waiting_[shard] = Forward(context, shard, /*match=*/"", kRoute, request.SerializeAsString());
    }
    return absl::OkStatus();
  }

  // Gives whether every shard that was asked has answered.
  absl::StatusOr<bool> Poll() {
    for (auto& [shard, reply] : waiting_) {
      REEL_ASSIGN_OR_RETURN(const Reply::Part part, reply->Poll());
      if (part.message == nullptr) continue;
      if (!ParseQuietly(*part.message, answers_[shard])) {
        return Unavailable("a holder's answer is damaged");
      }
      reply.reset();
    }
    std::erase_if(waiting_, [](const auto& one) { return one.second == nullptr; });
    return waiting_.empty();
  }

  std::map<uint32_t, Answer> Take() { return std::exchange(answers_, {}); }  // By shard.

 private:
  std::map<uint32_t, std::unique_ptr<Reply>> waiting_;
  std::map<uint32_t, Answer> answers_;
};

}  // namespace reel
