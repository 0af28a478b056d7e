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
inline std::string Header(uint64_t serial) { return Join("d", {serial}) + "h"; }
inline std::string Events(uint64_t serial) { return Join("d", {serial}) + "e"; }
inline std::string Roster(uint64_t serial) { return Join("d", {serial}) + "r"; }

inline std::string Baselines(uint64_t serial, TrackId track, WriterId writer) {
  return Join(Join("d", {serial}) + "b", {track, writer});
}

inline std::string Windows(uint64_t serial, TrackId track) {
  return Join(Join("d", {serial}) + "c", {track});
}

inline std::string Chunk(uint64_t serial, const Envelope& e) {
  return e.is_baseline
             ? Join(Baselines(serial, e.track, e.writer), {e.number})
             : Join(Windows(serial, e.track), {static_cast<uint64_t>(e.window), e.number});
}

}  // namespace reel::keys
