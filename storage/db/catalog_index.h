// The index by which matches are found. It is an inverted index:
//
//   term      one thing that is true of a match, such as "its map is yard", as a hash.
//   posting   a key that says that a match has a term. A term's postings sort by when their matches
//             were played, newest first, so a page of results is read with no sorting.
//   text      an id, a name, a game or a map, folded. Each is a term. Its suffixes are listed once,
//             however many matches have it, so that any part of it finds it.
//
// A tag's posting may be out of date, and any posting may be of something that the caller may not
// see, so whoever searches must check those. catalog_search.h reads this.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "core/model/notes.h"
#include "reel/match.h"
#include "reel/v1/match.pb.h"
#include "storage/db/database.h"
#include "storage/db/index_cache.h"

namespace reel {

using Term = uint64_t;

namespace terms {

Term Any();  // Every match has it.
Term Game(std::string_view game);
Term Map(std::string_view map);
Term Player(std::string_view id);   // In the roster, or an indexed event.
Term Mention(std::string_view id);  // In an audience, a shared clip or a tag's value.
Term Tag(std::string_view key, std::string_view value);
Term LinkTo(std::string_view match);

}  // namespace terms

// Only so much of a suffix is listed.
inline constexpr size_t kMaxSuffixBytes = 48;

// Where a match comes among a term's postings.
struct CatalogPlace {
  std::string Key() const;

  int64_t played_ms = 0;
  uint64_t serial = 0;
};

// Adds one match's terms. Adding the same thing twice does no harm.
class CatalogWriter {
 public:
  CatalogWriter(Batch& batch, CatalogPlace place) : batch_(batch), place_(place) {}

  void Add(const MatchHeader& header);
  void Add(const v1::Summary& summary);
  void Add(const Tags& tags);
  void Add(const SharedClip& clip);
  // It leaves out the players whom `known` shows to have been added already.
  void Add(const Notes& notes, const IndexCache& known = {});
  // Takes any key of the match's data, without its prefix.
  void AddStoredKey(std::string_view key, std::string_view value);

  void RemoveTag(std::string_view key, std::string_view value);

 private:
  void Add(const Event& event, const IndexCache& known);
  void Add(const RosterEntry& change);
  void AddPlayer(std::string_view id);
  void AddMention(std::string_view id);
  void AddMap(std::string_view map);
  void AddTerm(Term term, std::string text = "");
  void AddText(std::string_view text);

  Batch& batch_;
  const CatalogPlace place_;
};

// Removes every term of these matches, and the texts that no other match has. It passes over
// damage, which must not keep a match from being deleted.
absl::Status RemoveFromCatalog(const Database& database, std::span<const CatalogPlace> places,
                               Batch& batch);

}  // namespace reel
