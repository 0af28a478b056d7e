// The store's keys. Numbers are big-endian, so that keys sort in numerical order. A SERIAL is the
// number that the store gives a match in place of its id. The values are messages of
// proto/internal/store.proto and proto/reel/v1/.
//
//   T                                        Totals
//   J                                        the position at which the journal starts
//   R                                        present from a restore until it has caught up
//   B                                        when the last backup was taken, in Unix milliseconds
//   C                                        present until the catalog has been compacted
//   E NUMBER                                 an Erasure, under its id
//   W NAME                                   the number of the last change that a webhook took
//   L LENGTH MAP VERSION                     a LevelInfo
//   G LENGTH MAP VERSION                     the Level, with its geometry
//   U LENGTH MAP VERSION                     a LevelInfo, while the bucket shows it out of date
//   c NUMBER                                 a StoredChange
//   j POSITION                               a Commit, in a backup or before format 4
//   m ID                                     StoredMatch
//   a ID                                     present while the match is live
//   l SERIAL                                 Header without components, for listing
//   o SECOND SERIAL                          the id of a match that retention may take
//   x SECOND SERIAL                          the id of a link, which expires then
//   i TERM ~TIME ~SERIAL                     present if the match has the term (catalog_index.h)
//   q SERIAL TERM                            the same by match, with the term's text if it has one
//   s SUFFIX TERM                            present if the term's text ends with the suffix
//   w SERIAL                                 present until deleted data has been compacted away
//   y PREFIX                                 present until its unused large values have been freed
//   u SECOND ID                              present while the bucket shows a match out of date
//   v SECOND ID                              present while a closed match has chunks to archive
//   k SERIAL TICK LENGTH VICTIM NUMBER       KillCamPieces from that one on. No card has these
//   d SECOND SERIAL                          the id of a closed match whose kill cams are to go
//
// A match's data comes last, and the newest match's first. So all that is being written lies
// together, and compaction leaves old matches alone.
//
//   z ~SERIAL, and then:
//     b TRACK WRITER NUMBER                  a Run of one chunk of a baseline
//     c TRACK WINDOW NUMBER                  a Run of a window's chunks, by its last one's number
//                                            (either is a stub once it has been archived)
//     e TICK TRACK NUMBER POSITION           an indexed Event
//     f LENGTH TOPIC TICK TRACK NUMBER POSITION   the same again, under core/model/topics.h
//     g CHANGES                              StoredTags, as they stood after so many changes
//     h                                      the packed header
//     n LENGTH PLAYER ...                    the same as under "r", by player
//     r TICK TRACK NUMBER POSITION           a Player: a change to the roster
//     r TICK                                 one with no id: a writer starts, with an empty roster
//     s NAME                                 a StoredClip
//     t SECOND                               Moments, under the last one's second
//     x WRITER CLIP                          a filtered clip's own chunks: "b" and "c", as above
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "reel/chunk.h"
#include "reel/v1/level.pb.h"
#include "reel/v1/match.pb.h"

namespace reel::keys {

inline constexpr std::string_view kTotals = "T";
inline constexpr std::string_view kJournalStart = "J";
inline constexpr std::string_view kRestored = "R";
inline constexpr std::string_view kLastBackup = "B";
inline constexpr std::string_view kCatalogToCompact = "C";
inline constexpr std::string_view kErasures = "E";
inline constexpr std::string_view kWebhooks = "W";
inline constexpr std::string_view kLevels = "L";
inline constexpr std::string_view kLevelFiles = "G";
inline constexpr std::string_view kUnarchivedLevels = "U";
inline constexpr std::string_view kChanges = "c";
inline constexpr std::string_view kJournal = "j";
inline constexpr std::string_view kMatches = "m";
inline constexpr std::string_view kLive = "a";
inline constexpr std::string_view kListings = "l";
inline constexpr std::string_view kExpirable = "o";
inline constexpr std::string_view kLinks = "x";
inline constexpr std::string_view kPostings = "i";
inline constexpr std::string_view kTermsOfMatches = "q";
inline constexpr std::string_view kSuffixes = "s";
inline constexpr std::string_view kToCompact = "w";
inline constexpr std::string_view kToFree = "y";
inline constexpr std::string_view kOutdated = "u";
inline constexpr std::string_view kUnarchived = "v";
inline constexpr std::string_view kKillCams = "k";
inline constexpr std::string_view kRetiredKillCams = "d";
inline constexpr std::string_view kData = "z";

// Appends each number to the prefix, as eight bytes. None may be negative.
template <class... Numbers>
std::string Join(std::string_view prefix, Numbers... numbers) {
  std::string key;
  key.reserve(prefix.size() + 8 * sizeof...(numbers));
  key = prefix;
  for (const uint64_t number : {static_cast<uint64_t>(numbers)...}) {
    for (int shift = 56; shift >= 0; shift -= 8) key += static_cast<char>(number >> shift);
  }
  return key;
}

// Reads back one of the numbers that Join wrote. `bytes` starts with the one at index 0.
inline uint64_t Number(std::string_view bytes, size_t index = 0) {
  uint64_t number = 0;
  for (const char byte : bytes.substr(std::min(8 * index, bytes.size()), 8)) {
    number = number << 8 | static_cast<uint8_t>(byte);
  }
  return number;
}

// The first key after all those with this prefix. Requires: the prefix starts with a letter.
inline std::string PrefixEnd(std::string_view prefix) {
  std::string key(prefix.substr(0, prefix.find_last_not_of('\xFF') + 1));
  ++key.back();
  return key;
}

inline std::string Match(std::string_view id) { return std::string(kMatches).append(id); }
inline std::string Live(std::string_view id) { return std::string(kLive).append(id); }
inline std::string Listing(uint64_t serial) { return Join(kListings, serial); }
inline std::string Webhook(std::string_view name) { return std::string(kWebhooks).append(name); }
inline std::string Level(std::string_view prefix, const v1::LevelId& id) {
  return Join(prefix, id.map().size()).append(id.map()).append(id.version());
}

inline std::string KillCams(uint64_t serial) { return Join(kKillCams, serial); }
inline std::string KillCam(uint64_t serial, Tick death, std::string_view victim) {
  return Join(KillCams(serial), death, victim.size()).append(victim);
}

// Data gives the prefix of a match's data, which the rest take as `data`. Those that are for chunks
// may be given a filtered clip's prefix instead. With "", each gives a key without its prefix.
inline std::string Data(uint64_t serial) { return Join(kData, ~serial); }
inline std::string Header(const std::string& data) { return data + "h"; }
inline std::string Events(const std::string& data) { return data + "e"; }
inline std::string Roster(const std::string& data) { return data + "r"; }
inline std::string Topics(const std::string& data) { return data + "f"; }
inline std::string Topic(const std::string& data, std::string_view topic) {
  return Join(Topics(data), topic.size()).append(topic);
}
inline std::string Players(const std::string& data) { return data + "n"; }
inline std::string RosterOf(const std::string& data, std::string_view player) {
  return Join(Players(data), player.size()).append(player);
}
inline std::string Moments(const std::string& data) { return data + "t"; }
inline std::string Tags(const std::string& data, uint64_t changes) {
  return Join(data + "g", changes);
}
inline std::string Clips(const std::string& data) { return data + "s"; }

inline std::string ClipData(const std::string& data) { return data + "x"; }
inline std::string ClipData(const std::string& data, WriterId writer, uint32_t clip) {
  return Join(ClipData(data), writer, clip);
}

inline std::string Baselines(const std::string& data) { return data + "b"; }
inline std::string Baselines(const std::string& data, TrackId track, WriterId writer) {
  return Join(Baselines(data), track, writer);
}

inline std::string Windows(const std::string& data) { return data + "c"; }
inline std::string Windows(const std::string& data, TrackId track) {
  return Join(Windows(data), track);
}
inline std::string Window(const std::string& data, TrackId track, Tick window) {
  return Join(Windows(data), track, window);
}

inline std::string Run(const std::string& data, const v1::Run& run) {
  const std::string prefix = run.is_baseline() ? Baselines(data, run.track(), run.writer())
                                               : Window(data, run.track(), run.window());
  const uint64_t chunks = run.sizes().empty() ? run.archived().chunks() : run.sizes_size();
  return Join(prefix, run.first_number() + chunks - 1);
}

}  // namespace reel::keys
