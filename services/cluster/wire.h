// Conversions to and from the messages that nodes send each other.
#pragma once

#include "absl/status/status.h"

#include "core/query/cursor.h"
#include "internal/cluster.pb.h"
#include "services/access/grant.h"

namespace reel {

// The routes that only nodes call.
inline constexpr std::string_view kResumeRoute = "resume";
inline constexpr std::string_view kListShardRoute = "list";
inline constexpr std::string_view kShardChangesRoute = "changes";
inline constexpr std::string_view kMapOfMatchRoute = "map";
inline constexpr std::string_view kLevelOfMapRoute = "level";
inline constexpr std::string_view kShardLevelsRoute = "levels";
inline constexpr std::string_view kHttpRoute = "http";

internal::Failure ToWire(const absl::Status& status);
absl::Status FromWire(const internal::Failure& failure);
internal::Bookmark ToWire(const Cursor::Position& position);
Cursor::Position FromWire(const internal::Bookmark& bookmark);
// The node that admitted the caller is the one that watches for its token to expire.
internal::PeerCall::Grant ToWire(const Grant& grant);
Grant FromWire(const internal::PeerCall::Grant& wire);

}  // namespace reel
