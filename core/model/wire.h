// Conversions between the plain types of the public headers and their Protobuf messages.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

#include "reel/match.h"
#include "reel/v1/match.pb.h"

namespace reel {

template <class T>
using Repeated = google::protobuf::RepeatedPtrField<T>;

// Parses without the lines that Protobuf writes to standard error about bad input.
bool ParseQuietly(std::string_view bytes, google::protobuf::MessageLite& message);

v1::Field ToWire(const FieldSpec& field);
v1::Header ToWire(const MatchHeader& header);  // Without its private tags.
v1::Header ListingOf(MatchHeader header);      // The header without its schema.
v1::Track ToWire(const Track& track);
v1::Event ToWire(const Event& event);
v1::Player ToWire(const RosterEntry& entry);
v1::TickRange ToWire(TickRange range);
v1::SharedClip ToWire(const SharedClip& clip);

FieldSpec FromWire(const v1::Field& wire);
MatchHeader FromWire(const v1::Header& wire);
Track FromWire(const v1::Track& wire);
Event FromWire(const v1::Event& wire);
RosterEntry FromWire(const v1::Player& wire);
TickRange FromWire(const v1::TickRange& wire);
SharedClip FromWire(const v1::SharedClip& wire);
Link FromWire(const v1::Link& wire);
Tags FromWire(const Repeated<v1::Tag>& wire);
MatchInfo FromWire(MatchHeader header, const v1::Summary& summary);

void SetTags(const Tags& tags, Repeated<v1::Tag>& wire);
void MergeTags(const Repeated<v1::Tag>& wire, Tags& tags);

// A header is compressed once, by its writer, and then stored and served as those bytes.
std::string PackHeader(const MatchHeader& header);
absl::StatusOr<MatchHeader> UnpackHeader(std::string_view packed);
// Changes a packed header, and keeps whatever it has that this version of Reel does not know.
absl::StatusOr<std::string> EditHeader(std::string_view packed,
                                       const std::function<void(v1::Header&)>& edit);

}  // namespace reel
