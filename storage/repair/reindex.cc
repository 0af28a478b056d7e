#include "storage/repair/reindex.h"

#include <algorithm>
#include <map>

#include "core/base/status.h"
#include "core/base/text.h"
#include "reel/limits.h"
#include "storage/archive/object_names.h"
#include "storage/archive/packing.h"

namespace reel {
namespace {

struct Folder {
  Bucket::Object card;  // The newest.
  uint64_t edition = 0;
  std::map<std::string, uint64_t> sizes;
};

// The oldest first, which is the order in which they will be listed.
std::vector<Folder> FoldersOf(const std::vector<Bucket::Object>& objects, Reindexed& result) {
  std::map<std::string, Folder> by_name;
  for (const Bucket::Object& object : objects) {
    const std::optional<ObjectName> name = ObjectName::Parse(object.key);
    if (!name && !object.key.ends_with(kFileEnding)) continue;
    Folder& folder = by_name[name ? name->folder : object.key];
    folder.sizes[object.key] = object.bytes;
    if (!name || !name->is_card) continue;
    folder.card = object;
    folder.edition = name->edition;
  }
  std::vector<Folder> folders;
  for (auto& [name, folder] : by_name) {
    folder.card.key.empty() ? result.damage.push_back(fmt::format(
                                  "{} has no card beside it; download it, and use \"reel import\"",
                                  Printable(folder.sizes.rbegin()->first)))
                            : folders.push_back(std::move(folder));
  }
  std::ranges::stable_sort(folders, {}, &Folder::edition);
  return folders;
}

absl::StatusOr<internal::Card> FetchCard(Bucket& bucket, const Folder& folder) {
  if (folder.card.bytes == 0 || folder.card.bytes > kMaxBlockBytes)
    return DataLoss("it is damaged");
  REEL_ASSIGN_OR_RETURN(std::string bytes, bucket.Get(folder.card.key, 0, folder.card.bytes));
  REEL_ASSIGN_OR_RETURN(internal::Card card, ReadCard(std::move(bytes)));
  internal::StoredMatch& entry = *card.mutable_entry();
  const auto file = folder.sizes.find(ObjectKey(card.match(), entry.file(), kFileEnding));
  if (file == folder.sizes.end() || file->second != entry.file().bytes())
    return DataLoss("the file of match {} is missing, or has been altered", Quoted(card.match()));
  // Anything more in the folder is left for the service to clear away.
  entry.set_bucket_edition(folder.sizes.size() == 2 ? entry.edition() : 0);
  return card;
}

}  // namespace

absl::StatusOr<Reindexed> VisitCards(Bucket& bucket, absl::Time since, const CardTaker& take) {
  REEL_ASSIGN_OR_RETURN(const std::vector<Bucket::Object> objects, bucket.List(""));
  Reindexed result;
  for (const Folder& folder : FoldersOf(objects, result)) {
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

absl::StatusOr<Reindexed> Reindex(Bucket& bucket,
                                  const std::function<Store*(const std::string&)>& store_of) {
  return VisitCards(
      bucket, absl::InfinitePast(), [&](internal::Card card) -> std::optional<absl::Status> {
        Store* store = store_of(card.match());
        if (store == nullptr) return std::nullopt;
        internal::Commit commit;
        internal::Record& record = *commit.add_records();
        record.set_match(card.match());
        *record.mutable_adopt() = std::move(card);
        const absl::StatusOr<std::vector<Store::Outcome>> outcomes = store->Apply(commit);
        const absl::Status stored = outcomes.ok() ? store->Tidy() : outcomes.status();
        return stored.ok() ? outcomes->front().verdict : Unavailable("{}", Message(stored));
      });
}

}  // namespace reel
