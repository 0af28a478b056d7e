#include "storage/repair/reindex.h"

#include <algorithm>
#include <map>

#include "core/base/status.h"
#include "core/base/text.h"
#include "reel/limits.h"
#include "storage/archive/level_objects.h"
#include "storage/archive/object_names.h"
#include "storage/archive/packing.h"

namespace reel {
namespace {

// One match's objects in the bucket.
struct MatchFolder {
  Bucket::Object card;                    // The newest card.
  uint64_t edition = 0;                   // That card's edition.
  std::map<std::string, uint64_t> sizes;  // The size of each object, by key.
};

// Returns the oldest first, so that the matches keep their order in the store's listing.
std::vector<MatchFolder> GroupByFolder(const std::vector<Bucket::Object>& objects,
                                       ReindexResult& result) {
  std::map<std::string, MatchFolder> by_name;
  for (const Bucket::Object& object : objects) {
    const std::optional<ObjectName> name = ObjectName::Parse(object.key);
    if (!name && !object.key.ends_with(kFileExtension)) continue;
    MatchFolder& folder = by_name[name ? name->folder : object.key];
    folder.sizes[object.key] = object.bytes;
    if (!name || !name->is_card) continue;
    folder.card = object;
    folder.edition = name->edition;
  }
  std::vector<MatchFolder> folders;
  for (auto& [name, folder] : by_name) {
    if (folder.card.key.empty()) {
      result.damage.push_back(
          fmt::format("{} has no card beside it; download it, and use \"reel import\"",
                      Printable(folder.sizes.rbegin()->first)));
    } else {
      folders.push_back(std::move(folder));
    }
  }
  std::ranges::stable_sort(folders, {}, &MatchFolder::edition);
  return folders;
}

absl::StatusOr<internal::Card> FetchCard(Bucket& bucket, const MatchFolder& folder) {
  if (folder.card.bytes == 0 || folder.card.bytes > kMaxBlockBytes) {
    return DataLoss("it is damaged");
  }
  REEL_ASSIGN_OR_RETURN(std::string bytes, bucket.Get(folder.card.key, 0, folder.card.bytes));
  REEL_ASSIGN_OR_RETURN(internal::Card card, ReadCard(std::move(bytes)));
  internal::StoredMatch& entry = *card.mutable_entry();
  const auto file = folder.sizes.find(ObjectKey(card.match(), entry.file(), kFileExtension));
  if (file == folder.sizes.end() || file->second != entry.file().bytes()) {
    return DataLoss("the file of match {} is missing, or has been altered", Quoted(card.match()));
  }
  // If the folder has more than the file and its card, the service is left to delete the rest.
  const bool is_clean = folder.sizes.size() == 2;
  entry.set_bucket_edition(is_clean ? entry.edition() : 0);
  return card;
}

}  // namespace

absl::StatusOr<ReindexResult> VisitCards(Bucket& bucket, absl::Time since,
                                         const CardVisitor& take) {
  REEL_ASSIGN_OR_RETURN(const std::vector<Bucket::Object> objects, bucket.List(""));
  ReindexResult result;
  for (const MatchFolder& folder : GroupByFolder(objects, result)) {
    if (folder.card.modified < since) continue;
    absl::StatusOr<internal::Card> card = FetchCard(bucket, folder);
    const std::optional<absl::Status> status =
        card.ok() ? take(*std::move(card)) : At(Printable(folder.card.key), card.status());
    if (!status) continue;
    if (absl::IsUnavailable(*status) || absl::IsUnimplemented(*status)) return *status;
    if (status->ok()) {
      ++result.added;
    } else if (absl::IsAlreadyExists(*status)) {
      ++result.known;
    } else {
      result.damage.push_back(Message(*status));
    }
  }
  return result;
}

absl::Status VisitLevels(Bucket& bucket, absl::Time since, const LevelVisitor& take,
                         ReindexResult& result) {
  REEL_ASSIGN_OR_RETURN(const std::vector<Bucket::Object> objects, bucket.List(kLevelFolder));
  for (const Bucket::Object& object : objects) {
    if (object.modified < since) continue;
    const absl::StatusOr<v1::Level> level = GetLevelObject(bucket, object);
    std::optional<absl::Status> status = level.status();
    if (level.ok()) {
      internal::Record record;
      record.mutable_level()->set_kind(internal::LevelChange::KIND_ADOPT);
      *record.mutable_level()->mutable_level() = *level;
      status = take(level->info().id().map(), std::move(record));
    }
    if (!status || absl::IsAlreadyExists(*status)) continue;
    if (absl::IsUnavailable(*status)) return *status;
    if (status->ok()) {
      ++result.levels;
    } else {
      result.damage.push_back(Message(At(Printable(object.key), *status)));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<ReindexResult> Reindex(Bucket& bucket,
                                      const std::function<Store*(const std::string&)>& store_of) {
  const auto apply = [&](const std::string& name,
                         internal::Record record) -> std::optional<absl::Status> {
    Store* store = store_of(name);
    if (store == nullptr) return std::nullopt;
    internal::Commit commit;
    *commit.add_records() = std::move(record);
    const absl::StatusOr<std::vector<Store::Outcome>> outcomes = store->Apply(commit);
    absl::Status stored = outcomes.status();
    if (stored.ok()) stored = store->Checkpoint();
    if (!stored.ok()) return Unavailable("{}", Message(stored));
    return outcomes->front().verdict;
  };
  const auto adopt = [&](internal::Card card) {
    const std::string match = card.match();
    internal::Record record;
    record.set_match(match);
    *record.mutable_adopt() = std::move(card);
    return apply(match, std::move(record));
  };
  REEL_ASSIGN_OR_RETURN(ReindexResult result, VisitCards(bucket, absl::InfinitePast(), adopt));
  REEL_RETURN_IF_ERROR(VisitLevels(bucket, absl::InfinitePast(), apply, result));
  return result;
}

}  // namespace reel
