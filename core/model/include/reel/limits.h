// Every limit that Reel enforces. Input past one is refused with an error that names it, and no
// decoder allocates more than these allow, whatever bytes it is given.
#pragma once

#include <cstddef>
#include <cstdint>

namespace reel {

// The largest integer that JavaScript and most JSON readers hold exactly.
inline constexpr int64_t kMaxTick = (int64_t{1} << 53) - 1;
inline constexpr double kMinTickRate = 0.001;
inline constexpr double kMaxTickRate = 1'000'000;

// For the ids of matches and players, and the names of components, fields, tracks, teams and event
// types.
inline constexpr size_t kMaxNameBytes = 256;
inline constexpr size_t kMaxComponents = 4096;
inline constexpr size_t kMaxFields = 16'384;  // In a whole schema.
inline constexpr size_t kMaxFormerNames = 4;  // Of one field.
// Also for all that is added to a schema after its header.
inline constexpr size_t kMaxHeaderBytes = 2 << 20;
inline constexpr size_t kMaxTracks = 1024;
inline constexpr size_t kMaxPlayers = 2048;  // In a match at once.
// How many of a match's latest writers can still fill their gaps from a spool.
inline constexpr size_t kMaxWriters = 64;
inline constexpr size_t kMaxPins = 1024;        // Pinned clips of one match.
inline constexpr size_t kMaxListedMaps = 1024;  // In a MatchInfo. A match may have more.
inline constexpr size_t kMaxTags = 128;         // And as many private ones.
inline constexpr size_t kMaxTagBytes = 4096;    // A key with its value.

inline constexpr size_t kMaxEntities = 100'000;    // At one tick, on one track.
inline constexpr size_t kMaxValueBytes = 1 << 20;  // A string, or a list at 8 bytes a number.
// A frame counts as 8 bytes a field and kComponentBytes a component, plus its strings and lists.
inline constexpr size_t kMaxFrameBytes = 32 << 20;
inline constexpr size_t kComponentBytes = 32;
inline constexpr size_t kMaxEventsPerTick = 4096;
// One tick's packets on one track, each counted as kPacketOverhead more than its size.
inline constexpr size_t kMaxPacketBytes = 16 << 20;
inline constexpr size_t kPacketOverhead = 64;
// The packets between a checkpoint and the start of a clip, counted in the same way.
inline constexpr size_t kMaxRunUpBytes = 256 << 20;
inline constexpr size_t kMaxEventBytes = 16 << 10;  // An event's text, and 16 bytes a datum.
inline constexpr size_t kMaxNotesBytes = 1 << 20;   // One chunk's indexed events and roster.

inline constexpr double kShortestWindowSeconds = 8;
inline constexpr double kLongestWindowSeconds = 12;
inline constexpr double kChunkSeconds = 0.1;
// A larger payload is split into parts, which keeps every message under gRPC's 4 MiB.
inline constexpr size_t kMaxChunkBytes = 256 << 10;
inline constexpr size_t kMaxParts = 512;
inline constexpr size_t kMaxFramesPerChunk = 1024;
inline constexpr size_t kMaxChunksPerRun = 4096;
inline constexpr size_t kMaxBlockBytes = 64 << 20;  // A block of a .reel file, unpacked.
inline constexpr size_t kMaxTraceLineBytes = 256 << 20;
inline constexpr size_t kMaxTraceLineValues = 8 << 20;  // Numbers, strings, lists and objects.

inline constexpr int kMaxRequestBytes = 4 << 20;  // One message to the service.
inline constexpr int kMaxRecordsPerRequest = 4096;
inline constexpr size_t kMaxPageSize = 1000;
inline constexpr size_t kMaxSearchedMatches = 5000;  // Examined for one page of a listing.
inline constexpr size_t kMaxSearchWords = 16;
inline constexpr double kMaxKillCamSeconds = 60;  // On each side of the death.
inline constexpr double kMaxClipSeconds = 120;    // The length of a shared clip.
// How much of the past a recorder may keep, to make filtered clips from.
inline constexpr double kMaxHistorySeconds = 600;
// With no filter from the game, a kill cam shows the things that are this near to its two players.
inline constexpr double kKillCamNearMetres = 15;
inline constexpr size_t kMaxKillCamsAtOnce = 256;  // How many one recorder may be cutting.
inline constexpr size_t kMaxHighlights = 1000;
// How many events one highlight lists. Any others still count towards its score.
inline constexpr size_t kMaxHighlightEvents = 64;
inline constexpr double kMaxWeight = 1'000'000;
inline constexpr size_t kMaxConfigBytes = 1 << 20;

inline constexpr size_t kMaxTokenBytes = 4096;
inline constexpr size_t kLeastSecretBytes = 32;
inline constexpr size_t kMaxPemBytes = 1 << 20;  // A file of keys or certificates.
inline constexpr double kMaxDelaySeconds = 7 * 86'400;
inline constexpr double kMaxPlayerTokenSeconds = 86'400;
inline constexpr double kMaxLinkSeconds = 3650 * 86'400;
inline constexpr size_t kMaxLinkBytes = 4'000'000;  // Its clip, which is sent in one request.
inline constexpr uint32_t kMaxChangesWaitSeconds = 60;

inline constexpr size_t kMaxLevelBytes = 32 << 20;
inline constexpr size_t kMaxPackedLevelBytes = 4'000'000;  // With zstd. It is sent in one request.
inline constexpr size_t kMaxLevelTriangles = 2'000'000;
inline constexpr size_t kMaxLevelJsonObjects = 100'000;
// Of one map. Levels never expire, and a game that makes its maps at random adds one for each
// match.
inline constexpr size_t kMaxLevelVersions = 1000;
// A file that a level is made from, which may have textures and all else that is left out.
inline constexpr size_t kMaxLevelSourceBytes = 512 << 20;

}  // namespace reel
