#include "storage/db/catalog_index.h"

#include <algorithm>
#include <vector>

#include "xxhash.h"

#include "core/base/status.h"
#include "core/model/audience.h"
#include "core/model/segments.h"
#include "core/model/wire.h"
#include "internal/store.pb.h"
#include "storage/db/folding.h"
#include "storage/db/keys.h"

namespace reel {
namespace {

Term HashOfTerm(char kind, std::string_view text) {
  return XXH3_64bits_withSeed(text.data(), text.size(), kind);
}

std::string PostingKey(Term term, CatalogPlace place) {
  return keys::Join(keys::kPostings, term) + place.Key();
}

std::vector<std::string> SuffixKeys(Term term, std::string_view text) {
  std::vector<std::string> suffixes;
  for (; !text.empty(); text.remove_prefix(1)) {
    const bool is_within_letter = (text.front() & 0xC0) == 0x80;
    if (is_within_letter || text.front() == ' ') continue;
    const std::string_view suffix = text.substr(0, std::min(kMaxSuffixBytes, text.find(' ')));
    suffixes.push_back(keys::Join(std::string(keys::kSuffixes).append(suffix), term));
  }
  return suffixes;
}

// If the postings cannot be read, the answer is yes.
bool IsPostedElsewhere(const Database& database, Term term, std::span<const CatalogPlace> places) {
  bool found = false;
  const auto look = [&](std::string_view posted, std::string_view /*empty*/) {
    found = std::ranges::count(places, posted, &CatalogPlace::Key) == 0;
    return !found;
  };
  const absl::Status scanned = database.Scan(keys::Join(keys::kPostings, term), look);
  return found || !scanned.ok();
}

}  // namespace

Term terms::Any() { return HashOfTerm('a', ""); }
Term terms::Game(std::string_view game) { return HashOfTerm('g', game); }
Term terms::Map(std::string_view map) { return HashOfTerm('m', map); }
Term terms::Player(std::string_view id) { return HashOfTerm('p', id); }
Term terms::Mention(std::string_view id) { return HashOfTerm('n', id); }
Term terms::LinkTo(std::string_view match) { return HashOfTerm('l', match); }
Term terms::Tag(std::string_view key, std::string_view value) {
  return HashOfTerm('t', keys::Join("", key.size()).append(key).append(value));
}

std::string CatalogPlace::Key() const {
  return keys::Join("", ~static_cast<uint64_t>(played_ms), ~serial);
}

void CatalogWriter::Add(const MatchHeader& header) {
  AddTerm(terms::Any());
  AddText(header.id);
  AddTerm(terms::Game(header.game));
  AddText(header.game);
  AddMap(header.map);
  Add(header.tags);
}

void CatalogWriter::Add(const v1::Summary& summary) {
  Add(FromWire(summary.tags()));
  Add(FromWire(summary.private_tags()));
  for (const v1::Track& track : summary.tracks()) AddMention(PlayerOf(track.audience()));
  if (summary.has_link()) AddTerm(terms::LinkTo(summary.link().match()));
}

void CatalogWriter::Add(const Tags& tags) {
  for (const auto& [key, value] : tags) {
    AddTerm(terms::Tag(key, value));
    AddMention(value);  // It may be a player's id, which an erasure must find.
  }
}

void CatalogWriter::Add(const Notes& notes, const IndexCache& known) {
  for (const Event& event : notes.events) Add(event, known);
  for (const RosterEntry& change : notes.roster) {
    if (!known.HasName(change.player, change.name)) Add(change);
  }
  Add(notes.tags);
  if (notes.track) AddMention(PlayerOf(notes.track->audience));
}

void CatalogWriter::Add(const Event& event, const IndexCache& known) {
  if (!known.HasPlayer(event.actor)) AddPlayer(event.actor);
  if (!known.HasPlayer(event.target)) AddPlayer(event.target);
  AddMap(MapNamedBy(event));
}

void CatalogWriter::Add(const RosterEntry& change) {
  AddPlayer(change.player);
  AddText(change.player);
  AddText(change.name);
}

void CatalogWriter::Add(const SharedClip& clip) {
  AddMention(clip.subject);
  for (const std::string& viewer : clip.viewers) AddMention(PlayerOf(viewer));
}

void CatalogWriter::AddPlayer(std::string_view id) {
  if (!id.empty()) AddTerm(terms::Player(id));
}

void CatalogWriter::AddMention(std::string_view id) {
  if (!id.empty()) AddTerm(terms::Mention(id));
}

void CatalogWriter::AddMap(std::string_view map) {
  if (map.empty()) return;
  AddTerm(terms::Map(map));
  AddText(map);
}

void CatalogWriter::AddStoredKey(std::string_view key, std::string_view value) {
  if (key == keys::Header("")) {
    if (const absl::StatusOr<MatchHeader> header = UnpackHeader(value); header.ok()) Add(*header);
  } else if (key.starts_with(keys::Events(""))) {
    if (v1::Event event; ParseQuietly(value, event)) Add(FromWire(event), IndexCache());
  } else if (key.starts_with(keys::Roster(""))) {
    if (v1::Player change; ParseQuietly(value, change)) Add(FromWire(change));
  } else if (key.starts_with(keys::Clips(""))) {
    if (internal::StoredClip stored; ParseQuietly(value, stored)) Add(FromWire(stored.clip()));
  }
}

void CatalogWriter::RemoveTag(std::string_view key, std::string_view value) {
  const Term term = terms::Tag(key, value);
  batch_.Delete(PostingKey(term, place_));
  batch_.Delete(keys::Join(keys::kTermsOfMatches, place_.serial, term));
}

void CatalogWriter::AddTerm(Term term, std::string text) {
  batch_.Put(PostingKey(term, place_), "");
  batch_.Put(keys::Join(keys::kTermsOfMatches, place_.serial, term), std::move(text));
}

void CatalogWriter::AddText(std::string_view text) {
  constexpr size_t kMaxTextBytes = 1024;
  std::string folded = Folded(text).substr(0, kMaxTextBytes);
  if (folded.empty()) return;
  const Term term = HashOfTerm('w', folded);
  for (const std::string& key : SuffixKeys(term, folded)) batch_.Put(key, "");
  AddTerm(term, std::move(folded));
}

absl::Status RemoveFromCatalog(const Database& database, std::span<const CatalogPlace> places,
                               Batch& batch) {
  for (const CatalogPlace place : places) {
    const std::string prefix = keys::Join(keys::kTermsOfMatches, place.serial);
    const auto remove = [&](std::string_view key, std::string_view text) {
      const Term term = keys::Number(key);
      batch.Delete(keys::Join(prefix, term));
      batch.Delete(PostingKey(term, place));
      if (text.empty() || IsPostedElsewhere(database, term, places)) return true;
      for (const std::string& suffix : SuffixKeys(term, text)) batch.Delete(suffix);
      return true;
    };
    REEL_RETURN_IF_ERROR(IgnoreDataLoss(database.Scan(prefix, remove)));
  }
  return absl::OkStatus();
}

}  // namespace reel
