// What nodes tell each other, to and from its messages.
#pragma once

#include "absl/status/status.h"

#include "core/query/cursor.h"
#include "reel/v1/cluster.pb.h"
#include "services/access/grant.h"

namespace reel {

// The routes that only nodes call.
inline constexpr std::string_view kResumeRoute = "resume";
inline constexpr std::string_view kListShardRoute = "list";
inline constexpr std::string_view kHttpRoute = "http";

v1::Failure ToWire(const absl::Status& status);
absl::Status FromWire(const v1::Failure& failure);
v1::Bookmark ToWire(const Cursor::Position& position);
Cursor::Position FromWire(const v1::Bookmark& bookmark);
// The node that admitted the caller is the one that watches for its token to expire.
v1::PeerCall::Grant ToWire(const Grant& grant);
Grant FromWire(const v1::PeerCall::Grant& wire);

}  // namespace reel
