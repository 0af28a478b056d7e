// Conversions between the requests of reel/source.h and their Protobuf messages.
#pragma once

#include "core/query/match_view.h"
#include "reel/source.h"
#include "reel/v1/admin.pb.h"
#include "reel/v1/catalog.pb.h"
#include "reel/v1/level.pb.h"
#include "reel/v1/read.pb.h"

namespace reel {

v1::ReadRequest ToWire(const ReadRequest& request);
v1::KillCamRequest ToWire(const KillCamRequest& request);
v1::SpectateRequest ToWire(const SpectateRequest& request);
v1::ClipRequest ToWire(const ClipRequest& request);
v1::ListMatchesRequest ToWire(const MatchQuery& query);
v1::TagRequest ToWire(const TagRequest& request);
v1::Erasure ToWire(const Erasure& erasure);

MatchChange FromWire(const v1::Change& wire);
Erasure FromWire(const v1::Erasure& wire);
LevelInfo FromWire(const v1::LevelInfo& wire);
ReadRequest FromWire(const v1::ReadRequest& wire);
KillCamRequest FromWire(const v1::KillCamRequest& wire);

// Whether the event is one that the query asks for.
bool Matches(const EventQuery& query, const Event& event);
// Fails for a type of event that the match keeps out of its index, where none would ever be found.
absl::Status CheckIsIndexed(MatchView& match, const std::string& type);

}  // namespace reel
