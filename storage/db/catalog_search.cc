#include "storage/db/catalog_search.h"

#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "core/base/status.h"
#include "core/model/wire.h"
#include "reel/limits.h"
#include "storage/db/keys.h"

namespace reel {
namespace {

// A word that is in more texts than this is too common to narrow a search.
constexpr size_t kMaxTextsOfWord = 256;

// One term's postings. A seek goes through every level of the database, and costs as much as
// reading dozens of keys, so it reads ahead.
class TermCursor {
 public:
  TermCursor(Term term, size_t read_ahead)
      : prefix_(keys::Join(keys::kPostings, term)), read_ahead_(read_ahead) {}

  // Gives the first place from this one on, or null. A place is a CatalogPlace's key. Requires:
  // `from` never goes back.
  absl::StatusOr<const std::string*> Seek(Database::Scanner& scanner, const std::string& from) {
    while (!places_.empty() && places_.front() < from) places_.pop_front();
    if (places_.empty() && has_more_) {
      const auto add = [&](std::string_view place, std::string_view /*empty*/) {
        places_.emplace_back(place);
        return places_.size() < read_ahead_;
      };
      REEL_RETURN_IF_ERROR(scanner.Scan(prefix_, from, add));
      has_more_ = places_.size() == read_ahead_;
    }
    return places_.empty() ? nullptr : &places_.front();
  }

 private:
  const std::string prefix_;
  const size_t read_ahead_;
  std::deque<std::string> places_;
  bool has_more_ = true;
};

// The matches that have any of some terms.
class Postings {
 public:
  Postings(const Database& database, const std::set<Term>& terms) : scanner_(database) {
    constexpr size_t kReadAhead = 32;
    for (const Term term : terms) {
      heads_.emplace("", TermCursor(term, 1 + kReadAhead / terms.size()));
    }
  }

  // As TermCursor::Seek. Requires: `from` is not empty.
  absl::StatusOr<std::optional<std::string>> Seek(const std::string& from) {
    while (!heads_.empty() && heads_.begin()->first < from) {
      auto head = heads_.extract(heads_.begin());
      REEL_ASSIGN_OR_RETURN(const std::string* const next, head.mapped().Seek(scanner_, from));
      if (next == nullptr) continue;
      head.key() = *next;
      heads_.insert(std::move(head));
    }
    if (heads_.empty()) return std::nullopt;
    return heads_.begin()->first;
  }

 private:
  Database::Scanner scanner_;
  std::multimap<std::string, TermCursor> heads_;  // Each term that has more, by its next place.
};

// Stops at one more than kMaxTextsOfWord.
absl::StatusOr<std::set<Term>> TextsWith(const Database& database, std::string_view word) {
  std::set<Term> texts;
  const auto add = [&](std::string_view rest, std::string_view /*empty*/) {
    // If less than a term is left, the word has only happened to match the first bytes of one.
    if (rest.size() >= sizeof(Term)) {
      texts.insert(keys::Number(rest.substr(rest.size() - sizeof(Term))));
    }
    return texts.size() <= kMaxTextsOfWord;
  };
  const std::string prefix = std::string(keys::kSuffixes).append(word.substr(0, kMaxSuffixBytes));
  REEL_RETURN_IF_ERROR(database.Scan(prefix, add));
  return texts;
}

struct SearchPlan {
  std::deque<Postings> lists;  // A match must be in all of them.
  // These are too common or too long for a list to settle, so each match's texts are read for them.
  std::vector<std::string> other_words;
};

absl::StatusOr<SearchPlan> PlanSearch(const Database& database, const CatalogQuery& query) {
  SearchPlan plan;
  for (const std::string& word : query.words) {
    REEL_ASSIGN_OR_RETURN(const std::set<Term> texts, TextsWith(database, word));
    const bool is_common = texts.size() > kMaxTextsOfWord;
    if (!is_common) plan.lists.emplace_back(database, texts);
    if (is_common || word.size() > kMaxSuffixBytes) plan.other_words.push_back(word);
  }
  for (const std::set<Term>& terms : query.terms) plan.lists.emplace_back(database, terms);
  if (plan.lists.empty()) plan.lists.emplace_back(database, std::set{terms::Any()});
  return plan;
}

uint64_t SerialAt(std::string_view place) { return ~keys::Number(place, 1); }

// Whether each word is part of one of the match's texts.
absl::StatusOr<bool> TextsHave(Database::Scanner& scanner, uint64_t serial,
                               std::vector<std::string> words) {
  if (words.empty()) return true;
  const auto strike_off = [&](std::string_view /*term*/, std::string_view text) {
    std::erase_if(
        words, [&](const std::string& word) { return text.find(word) != std::string_view::npos; });
    return !words.empty();
  };
  REEL_RETURN_IF_ERROR(scanner.Scan(keys::Join(keys::kTermsOfMatches, serial), "", strike_off));
  return words.empty();
}

// Returns true for a match that has no listing: one that has just been deleted, or is a draft.
absl::StatusOr<bool> VisitListing(const Database& database, const std::string& place,
                                  const CatalogVisitor& visit) {
  REEL_ASSIGN_OR_RETURN(const std::optional<std::string> bytes,
                        database.Get(keys::Listing(SerialAt(place))));
  if (!bytes) return true;
  CatalogHit hit{.from = place};
  if (!ParseQuietly(*bytes, hit.listing)) return DataLoss("a match's listing is damaged");
  return visit(hit);
}

}  // namespace

absl::StatusOr<std::string> SearchCatalog(const Database& database, const CatalogQuery& query,
                                          const CatalogVisitor& visit) {
  if (query.until_ms <= 0) return "";
  REEL_ASSIGN_OR_RETURN(SearchPlan plan, PlanSearch(database, query));
  const std::string last = CatalogPlace{std::max<int64_t>(0, query.since_ms), 0}.Key();
  std::string place = std::max(query.from, CatalogPlace{query.until_ms - 1, UINT64_MAX}.Key());
  Database::Scanner texts(database);

  // Each list in turn skips to the place that the others have reached, until they all agree.
  for (size_t round = 0; round < kMaxSearchedMatches; ++round) {
    std::string first_found;
    for (Postings& list : plan.lists) {
      REEL_ASSIGN_OR_RETURN(const std::optional<std::string> found, list.Seek(place));
      if (!found || *found > last) return "";
      place = *found;
      if (first_found.empty()) first_found = place;
    }
    if (place != first_found) continue;
    REEL_ASSIGN_OR_RETURN(const bool has_words,
                          TextsHave(texts, SerialAt(place), plan.other_words));
    if (has_words) {
      REEL_ASSIGN_OR_RETURN(const bool wants_more, VisitListing(database, place, visit));
      if (!wants_more) return place;
    }
    place += '\0';  // The first key after it.
  }
  return place;
}

}  // namespace reel
