// The service's methods, as gRPC names them. proto/reel/v1/service.proto has their messages.
#pragma once

#include <string_view>

namespace reel::routes {

inline constexpr std::string_view kRecord = "/reel.v1.Recording/Record";
inline constexpr std::string_view kMintPlayerToken = "/reel.v1.Recording/MintPlayerToken";

inline constexpr std::string_view kRead = "/reel.v1.Playback/Read";
inline constexpr std::string_view kKillCam = "/reel.v1.Playback/KillCam";
inline constexpr std::string_view kSpectate = "/reel.v1.Playback/Spectate";
inline constexpr std::string_view kReadClip = "/reel.v1.Playback/ReadClip";

inline constexpr std::string_view kGetMatch = "/reel.v1.Catalog/GetMatch";
inline constexpr std::string_view kListMatches = "/reel.v1.Catalog/ListMatches";
inline constexpr std::string_view kListEvents = "/reel.v1.Catalog/ListEvents";
inline constexpr std::string_view kListRoster = "/reel.v1.Catalog/ListRoster";
inline constexpr std::string_view kListHighlights = "/reel.v1.Catalog/ListHighlights";
inline constexpr std::string_view kListClips = "/reel.v1.Catalog/ListClips";
inline constexpr std::string_view kListChanges = "/reel.v1.Catalog/ListChanges";

inline constexpr std::string_view kAddLevel = "/reel.v1.Levels/AddLevel";
inline constexpr std::string_view kReadLevel = "/reel.v1.Levels/ReadLevel";
inline constexpr std::string_view kListLevels = "/reel.v1.Levels/ListLevels";
inline constexpr std::string_view kRemoveLevel = "/reel.v1.Levels/RemoveLevel";

inline constexpr std::string_view kPin = "/reel.v1.Admin/Pin";
inline constexpr std::string_view kUnpin = "/reel.v1.Admin/Unpin";
inline constexpr std::string_view kPublish = "/reel.v1.Admin/Publish";
inline constexpr std::string_view kSetTags = "/reel.v1.Admin/SetTags";
inline constexpr std::string_view kShare = "/reel.v1.Admin/Share";
inline constexpr std::string_view kUnshare = "/reel.v1.Admin/Unshare";
inline constexpr std::string_view kDelete = "/reel.v1.Admin/Delete";
inline constexpr std::string_view kReplace = "/reel.v1.Admin/Replace";
inline constexpr std::string_view kRecordErasure = "/reel.v1.Admin/RecordErasure";
inline constexpr std::string_view kBackup = "/reel.v1.Admin/Backup";

}  // namespace reel::routes
