// The one function that decides what a caller may do and see. Every route goes through it.
#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

#include "internal/store.pb.h"
#include "services/access/grant.h"

namespace reel {

enum class Permission {
  kRecord,  // Write a match, mint its players' tokens, and add a level.
  kBrowse,  // List, describe, search and read it.
  kKillCam,
  kClips,       // List and read shared clips.
  kLevel,       // Read the level that it is played on.
  kHighlights,  // List and read one player's highlights.
  kAdminister,  // Pin, tag, share, publish, replace and delete it.
  // These two are about the whole service, so a token for one match has neither.
  kReviewAll,      // Read its feed of changes, and list its levels.
  kAdministerAll,  // Back it up, record an erasure, and replace or remove a level.
};

struct AccessRequest {
  Permission permission;
  std::string_view match;   // Empty for a call that has yet to name one.
  std::string_view player;  // A kill cam's victim, or the player whose highlights they are.
};

// What a caller is shown of a match. AuthorisedView holds it to that.
struct Visibility {
  bool everything = false;  // `server` tracks, everyone's private ones, and private tags.
  std::string player;
  int64_t delay_seconds = 0;
  // For a killcam token: no tags, no other players, and no events but segments and the player's own
  // deaths.
  bool own_deaths_only = false;
  bool while_public = false;  // For a caller with no token, who sees nothing once it is private.
};

inline absl::Status NeedsToken() {
  return absl::UnauthenticatedError("this service needs a token, and none was given");
}

// `match` is null if there is no such match. A refusal never tells the caller whether there is.
absl::StatusOr<Visibility> Authorise(const Grant& grant, const AccessRequest& request,
                                     const internal::StoredMatch* match = nullptr);

}  // namespace reel
