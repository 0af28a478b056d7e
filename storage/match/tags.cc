#include "storage/match/tags.h"

#include <optional>
#include <set>
#include <string>

#include "core/base/status.h"
#include "core/model/wire.h"
#include "storage/db/keys.h"

namespace reel {

absl::Status ChangeTags(const ApplyContext& context, const v1::TagRequest& request) {
  REEL_ASSIGN_OR_RETURN(const std::optional<std::string> packed,
                        context.database.Get(keys::Header(context.data_prefix())));
  REEL_ASSIGN_OR_RETURN(MatchHeader header, UnpackHeader(packed.value_or("")));
  const Tags old_header_tags = header.tags;
  const Tags old_later_tags = FromWire(context.summary().tags());
  const Tags old_private_tags = FromWire(context.summary().private_tags());
  const Tags added = FromWire(request.set());

  std::set<std::string> changed(request.remove().begin(), request.remove().end());
  for (const auto& [key, value] : added) changed.insert(key);
  Tags later_tags = old_later_tags;
  Tags private_tags = old_private_tags;
  for (Tags* tags : {&header.tags, &later_tags, &private_tags}) {
    std::erase_if(*tags, [&](const auto& tag) { return changed.contains(tag.first); });
  }
  (request.is_public() ? later_tags : private_tags).insert(added.begin(), added.end());

  Tags public_tags = later_tags;
  public_tags.insert(header.tags.begin(), header.tags.end());
  REEL_RETURN_IF_ERROR(ValidateTags(public_tags));
  REEL_RETURN_IF_ERROR(ValidateTags(private_tags));

  // Every reader is sent the header, so a tag that is no longer public must leave it.
  if (header.tags != old_header_tags) {
    REEL_ASSIGN_OR_RETURN(std::string repacked, EditHeader(*packed, [&](v1::Header& wire) {
                            SetTags(header.tags, *wire.mutable_tags());
                          }));
    context.batch.Put(keys::Header(context.data_prefix()), std::move(repacked));
    context.batch.Put(keys::Listing(context.entry().serial()),
                      ListingOf(header).SerializeAsString());
    context.match.EvictAll();
  }
  SetTags(later_tags, *context.mutable_summary().mutable_tags());
  SetTags(private_tags, *context.mutable_summary().mutable_private_tags());
  if (later_tags != old_later_tags) context.match.PutTags(context.batch);

  CatalogWriter catalog = context.catalog();
  for (const Tags* tags : {&old_header_tags, &old_later_tags, &old_private_tags}) {
    for (const auto& [key, value] : *tags) {
      if (changed.contains(key)) catalog.RemoveTag(key, value);
    }
  }
  catalog.Add(added);
  return absl::OkStatus();
}

}  // namespace reel
