// The store's keys. Numbers are big-endian, so that keys sort as they do, and all of a match's data
// shares one prefix.
//
//   V                                        the format's version
//   S                                        the last serial given to a match
//   m ID                                     StoredMatch
//   a ID                                     present while the match is live
//   l SERIAL                                 Header without components, for listing
//   p LENGTH PLAYER SERIAL                   present if the player was in the match
//   d SERIAL h                               the packed header
//   d SERIAL b TRACK WRITER NUMBER           a Run of one chunk of a baseline
//   d SERIAL c TRACK WINDOW NUMBER           a Run of one chunk of a window
//   d SERIAL e TICK TRACK NUMBER POSITION    an indexed Event
//   d SERIAL r TICK TRACK NUMBER POSITION    a Player: a change to the roster
//   d SERIAL t SECOND                        a Moment, for each second in which the match changed
//   d SERIAL g CHANGES                       StoredTags, as they stood after so many changes
//   d SERIAL s NAME                          a StoredClip
//   d SERIAL x WRITER CLIP                   a filtered clip's own chunks: "b" and "c", as above
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "reel/chunk.h"

namespace reel::keys {

inline constexpr std::string_view kVersion = "V";
inline constexpr std::string_view kSerial = "S";
inline constexpr std::string_view kLive = "a";
inline constexpr std::string_view kListings = "l";

inline std::string Join(std::string_view prefix, std::initializer_list<uint64_t> numbers) {
  std::string key(prefix);
  for (const uint64_t number : numbers) {
    for (int shift = 56; shift >= 0; shift -= 8) key += static_cast<char>(number >> shift);
  }
  return key;
}

// The number at the front of `bytes`.
inline uint64_t Number(std::string_view bytes) {
  uint64_t number = 0;
  for (const char byte : bytes.substr(0, 8)) number = number << 8 | static_cast<uint8_t>(byte);
  return number;
}

inline std::string Match(std::string_view id) { return "m" + std::string(id); }
inline std::string Live(std::string_view id) { return std::string(kLive).append(id); }
inline std::string Listing(uint64_t serial) { return Join(kListings, {serial}); }
inline std::string MatchesOf(std::string_view player) {
  return Join("p", {player.size()}).append(player);
}

// The rest take the prefix of a match's data, or for chunks that of a filtered clip's.
inline std::string Data(uint64_t serial) { return Join("d", {serial}); }
inline std::string Header(const std::string& data) { return data + "h"; }
inline std::string Events(const std::string& data) { return data + "e"; }
inline std::string Roster(const std::string& data) { return data + "r"; }
inline std::string Moments(const std::string& data) { return data + "t"; }
inline std::string Tags(const std::string& data, uint64_t changes) {
  return Join(data + "g", {changes});
}
inline std::string Clips(const std::string& data) { return data + "s"; }

inline std::string ClipData(const std::string& data, WriterId writer, uint32_t clip) {
  return Join(data + "x", {writer, clip});
}

inline std::string Baselines(const std::string& data, TrackId track, WriterId writer) {
  return Join(data + "b", {track, writer});
}

inline std::string Windows(const std::string& data, TrackId track) {
  return Join(data + "c", {track});
}

inline std::string Chunk(const std::string& data, const Envelope& e) {
  return e.is_baseline ? Join(Baselines(data, e.track, e.writer), {e.number})
                       : Join(Windows(data, e.track), {static_cast<uint64_t>(e.window), e.number});
}

}  // namespace reel::keys
